"""The one error that bad input raises."""

import json

LONGEST_QUOTE = 40


class KabalError(Exception):
    """Something that the user can put right. The message names the cause.

    With `values`, the message is a template. The two are kept apart, so that the app can say the
    same in another language.
    """

    def __init__(self, *message: object, **values: object) -> None:
        super().__init__(*([str(message[0]).format(**values)] if values else message))
        self.template, self.values = str(message[0]) if message else "", values


def quoted(value: object) -> str:
    """A user's value, cut short and safe to print."""
    try:
        text = json.dumps(value, default=str, ensure_ascii=False)
    except (ValueError, TypeError):  # a number too long to print, or keys that JSON lacks
        text = type(value).__name__
    return text[:LONGEST_QUOTE].encode(errors="replace").decode()
