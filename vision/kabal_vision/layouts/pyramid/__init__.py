"""The geometry of a pyramid."""
