"""The page that plain `kabal` serves."""
