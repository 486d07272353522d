"""The old place of `with_stock`."""

from kabal_engine.records.decks import with_stock

__all__ = ["with_stock"]
