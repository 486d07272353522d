"""The one error that bad input raises."""


class KabalError(Exception):
    """Something that the user can put right. The message names the cause."""
