"""The geometry of a Klondike table."""
