"""The ways in which a pass through a format ends early."""


class Invalid(BaseException):
    """No valid input continues this way. Not an Exception, so that a format cannot swallow it."""


class TooBig(Invalid):
    """The input outgrew the size that was asked for."""


class Undecided(Invalid):
    """The format cannot tell whether a guarantee holds, so the input is not used."""
