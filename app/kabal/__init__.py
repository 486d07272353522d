"""An assistant for solitaire played with a real deck.

The names in `__all__` are the public API. The modules that they come from are not.
"""

from importlib import import_module, util

TYPE_CHECKING = False  # as `typing` has it, which is itself slow to import
if TYPE_CHECKING:
    from kabal.api import *  # noqa: F403
else:
    # Loaded on first use, so that the command is ready for Ctrl-C before the slow imports.
    def __getattr__(name):
        if not name.isidentifier() or util.find_spec(f"kabal.{name}"):  # a module not yet imported
            raise AttributeError(name)
        return getattr(import_module("kabal.api"), name)

    def __dir__():
        return __getattr__("__all__")
