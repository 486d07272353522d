"""Stage 4: the layout that fits the piles, which is a game or a spread."""
