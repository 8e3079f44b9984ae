"""A run as rounds, and the data that it runs on. Nothing here knows the algorithms of the menu."""
