"""FreeCell's compiled search."""
