"""Stage 3: the piles that the cards make on the table's plane, whatever the game."""
