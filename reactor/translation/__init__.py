"""Texts in the player's language, from gettext's `.po` files and from tables. Babel is imported only for those."""
