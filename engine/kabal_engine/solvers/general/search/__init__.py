"""The compiled search, which is given a description as arrays."""
