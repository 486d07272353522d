"""What an explanation is weighed by. A cost is minus the logarithm of a chance."""

import json
import math
from dataclasses import dataclass
from functools import cache

from kabal_models import FOLDER

FILE = FOLDER / "following.json"  # which `python -m training.following` writes
TUNED_FILE = FOLDER / "following-tuned.json"  # and `python -m training.following.tuning`

# A pair of a card and its reading that costs more than this contradicts the table.
PLAIN = 5.0
BURIED_UNSEEN = 0.1  # next to nothing, to part hypotheses that are otherwise equal
MOST_FURTHER_TURNS = 8  # whoever turns so many cards unseen may as well turn them all
# No simulation can tell how often people do these, so they are set.
UNFLIPPED = 2.0  # the packets are taken off the stock without being flipped
OTHER_RULE = 4.0
NEW_DEAL, OTHER_GAME_UNDER_WAY = 3.0, 12.0


@dataclass
class TunedCosts:
    """Of faults that last for many looks, or are the follower's own, and so cannot be counted."""

    buried_absent: float  # a buried card does not show, though the player fans the runs
    half_hidden: float  # it shows as the other suit of its colour
    held_on: float  # a card stays in the hand for yet another look
    held_over: float  # and is held over one particular pile, in which it seems to lie
    wrong_pile: float  # a card of a fanned waste is seen in the next place
    swapped: float  # a cell is taken for a foundation, or a foundation for a cell
    wrong_count: float  # of backs that can be counted
    stock_unseen: float
    stock_imagined: float
    further_back: float  # for each move that is taken back
    wrong_guess: float  # of a count, or of where a card lies that went by unseen
    wrong_memory: float  # of one that was seen
    misremembered: float  # a card's name, after it has shown plainly


TUNED = TunedCosts(**json.loads(TUNED_FILE.read_bytes()))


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
