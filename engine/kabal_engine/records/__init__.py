"""A game as a log of events, from which all that its player sees is computed."""
