"""Stage 2: the cards in a frame, found and named."""
