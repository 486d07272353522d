"""Cards, positions, rules and advice. No pixels, no I/O. Not public: use `kabal`."""
