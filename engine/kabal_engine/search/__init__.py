"""What the searches of all games share. Importing `compiled` loads Numba, which is slow."""
