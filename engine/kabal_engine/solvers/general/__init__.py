"""The search and advice for any game that has a description."""
