"""Puts what the engine and the reading say into English."""
