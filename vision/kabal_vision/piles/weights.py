"""The numbers by which cards are gathered into piles and spreads."""


class EndScore:
    """As the finder scores the end of a card, from 0 to 1. Those of several ends add up."""

    FAINTEST_END, FAINT_BACK, CLEAR_EDGE = 0.2, 0.3, 0.45
    CLEAR_BACK = 0.9  # both ends of a face-down card that is surely there
    ONE_WAY_UP = 4.0  # so many covered cards peep out on one side that it must be the far one
    CLEARLY_UNCOVERED = 0.35  # the lead in openness over the next card of the pile


class PileLength:
    """In card widths. A pair is across the table and along it."""

    SAME_CARD = 0.3
    OVERLAP, IN_RUN = (0.6, 1.2), (0.25, 1.2)
    SIDE_BY_SIDE = 0.9  # the least from one column to the next
    BACK_REACH = 0.4, 0.85  # from one card of a fan to the next
    FAN_REACH = 0.74, 0.15  # in a sideways fan, even with a card unread between
    LEVEL = 0.9  # from the line on which the columns start
    MISSED_FACES, MISSED_BACKS = 1.6, 2.6  # the longest gaps that they leave in a column
    # In a spread, even with a card unread between: overlapping, and side by side
    ROW_REACH, LOOSE_ROW_REACH = (1.25, 0.4), (3.0, 0.6)
    APART = 1.3, 2.2  # from one card of a column to the next, where none overlap
    WIDEST_STEP, SLIP = 0.8, 0.1


class Count:
    """In cards or piles."""

    FEWEST_FANS = 4  # that show where the columns start
    FEWEST_APART = 10  # face-down cards that each lie just above another, for columns of them
    SHORTEST_RUN = 3  # that plainly is a column
    MISPLAYS = 5  # on one table
    SHORTEST_ROW = 4  # where there are other cards too, since three may be the waste
    BESIDE_A_GAME, NEARLY_A_DECK = 20, 40


class PileShare:
    SPREAD_OF_ALL = 0.85  # of the cards in view
    GREATEST_TURN = 0.5  # the sine of a card's angle to the others in a spread
    ROOM_FOR_TWO, SAME_SPOT = 1.6, 0.2  # of the usual step in a spread
