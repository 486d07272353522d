"""Every number that weighs an explanation. A cost is minus the logarithm of a chance."""

# The camera
MISREAD = 12.0  # a clear card is another one, or is not there at all
MISREMEMBERED = 9.0  # so was a card in earlier looks
HALF_HIDDEN = 1.0  # a buried card is read with the right rank and colour, but another suit
BURIED_UNSEEN = 0.3
OBSTRUCTION = 3.6  # something hides uncovered cards, however many
UNSEEN = 0.4  # each of those
WRONG_PILE = 2.0  # a card beside the game is seen in the next place, or a back too many is counted
WASTE_UNSEEN, STOCK_UNSEEN = 2.3, 1.3  # where they usually show
WASTE_STILL_UNSEEN = 7.0  # in a second look too
STOCK_IMAGINED = 3.0
UNEXPLAINED = 5.0  # a card that costs more than this is not accounted for

# The player
MOVE = 0.7
TURN = 0.5  # and as much again for each card that went by unseen, twice that if it is known
MOST_FOR_UNSEEN_TURNS = 3.5
RECYCLE = 1.2
TAKE_BACK, FURTHER_BACK = 2.2, 0.2
UNFLIPPED = 2.0  # the packets are taken off the stock without being flipped
OTHER_RULE = 3.0
MISPLAY = 8.0
NEW_DEAL, OTHER_GAME_UNDER_WAY = 3.0, 12.0

# The memory
NEW_CARD = 2.0  # an unknown card is the one that was seen
WRONG_GUESS = 1.0  # of a count, or of where a card lies that went by unseen
WRONG_MEMORY = 4.5  # of one that was seen
