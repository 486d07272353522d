"""Follows a game from one look at the table to the next, whichever game it is."""
