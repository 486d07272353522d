"""Puts what the engine and the reading say into the words of a language."""
