"""What an explanation is weighed by. A cost is minus the logarithm of a chance."""

import json
import math
from dataclasses import dataclass
from functools import cache

from kabal_models import FOLDER

FILE = FOLDER / "following.json"  # which `python -m training.following` writes

# A pair of a card and its reading that costs more than this contradicts the table.
PLAIN = 5.0
# Cards are buried, stocks are picked up and backs are miscounted at the player's whim, and the
# memory's own faults depend on the follower. So these are set, and not counted.
BURIED_UNSEEN, BURIED_ABSENT, HALF_HIDDEN = 0.1, 3.0, 1.0
HELD_ON = 0.4  # a card stays in the hand for yet another look
HELD_OVER = 5.5  # and is held over one particular pile, in which it seems to lie
WRONG_PILE = 2.0  # a card of a fanned waste is seen in the next place
SWAPPED = 4.0  # a cell is taken for a foundation, or a foundation for a cell
WRONG_COUNT = 3.0  # of backs that can be counted
STOCK_UNSEEN, STOCK_IMAGINED = 1.3, 3.0
MOST_FURTHER_TURNS = 8  # whoever turns so many cards unseen may as well turn them all
FURTHER_BACK = 0.3  # for each move that is taken back
UNFLIPPED = 2.0  # the packets are taken off the stock without being flipped
OTHER_RULE = 4.0
NEW_DEAL, OTHER_GAME_UNDER_WAY = 3.0, 12.0
WRONG_GUESS = 1.0  # of a count, or of where a card lies that went by unseen
WRONG_MEMORY = 4.5  # of one that was seen
MISREMEMBERED = 9.0  # a card's name, after it has shown plainly


@dataclass(frozen=True)
class Costs:
    """Counted in simulated games, for video and for stills apart."""

    # The camera
    misread: float  # a plain card is one particular other card, or is not there at all
    misread_by_hand: float  # the same in a pile that a hand is at
    missing: float  # an uncovered card does not show, though no hand is at its pile
    in_hand: float  # the same while a hand is at work, which may hold it
    # The player
    move: float
    turn: float
    unseen_turn: float  # a turned card is covered or played before any look shows it
    further_turn: float  # and so is the next
    recycle: float
    take_back: float
    misplay: float
    new_card: float  # an unknown card is the one that was seen

    @property
    def margin(self) -> float:
        """The lead that decides. One look gives it to a known card's move, and two to any."""
        return self.misread - self.new_card / 2


@cache
def fitted_costs(*, is_still: bool) -> Costs:
    return Costs(**json.loads(FILE.read_bytes())["stills" if is_still else "video"])


def cost_of(chance: float, most: float) -> float:
    return min(-math.log(chance), most) if chance > 0 else most
