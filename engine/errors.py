class Refusal(Exception):
    """The work cannot be done. The message, written for the user, gives the cause and the next step."""


class StatementNeeded(Refusal):
    """The link cannot be read, but the job could go on with the problem's saved page or text."""


class ModelUnavailable(Refusal):
    """No usable reply can be had now. It says nothing about the problem, so a later try may work."""


class AuditionFailed(Refusal):
    """A model's kit did not earn trust."""


class KitFault(Refusal):
    """One part of a kit misbehaves. The message is the evidence, and holds nothing of another part's."""

    def __init__(self, part: str, message: str) -> None:
        super().__init__(message)
        self.part = part
