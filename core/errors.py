"""Failures whose message is written for the person who will read it."""


class Mistake(ValueError):
    """Bad input. The message names the cause."""


class Unavailable(RuntimeError):
    """A model or server that the work needs cannot be reached."""
