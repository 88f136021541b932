import contextlib
import logging
from collections.abc import Iterator

from storage import WriteError

log = logging.getLogger(__name__)


class Refusal(Exception):
    """The work cannot be done. The message, written for the user, gives the cause and the next step."""


class StatementNeeded(Refusal):
    """The link cannot be read, but the job could go on with the problem's saved page or text."""


class LetterNeeded(StatementNeeded):
    """The page or PDF holds a whole contest, and the job could go on with one problem's letter."""


class ModelUnavailable(Refusal):
    """No usable reply can be had now. It says nothing about the problem, so a later try may work."""


class AuditionFailed(Refusal):
    """A model's kit did not earn trust."""


class KitFault(Refusal):
    """One part of a kit misbehaves. The message is the evidence, and holds nothing of another part's."""

    def __init__(self, part: str, message: str) -> None:
        super().__init__(message)
        self.part = part


class Interrupted(Refusal):
    """The bot is stopping. Work that was stored goes on after its restart."""

    def __init__(self) -> None:
        super().__init__("The bot is shutting down. Send it again in a minute.")


DISK_FAULT = "I cannot store anything now; the disk may be full. This cost you nothing. Tell the operator."


@contextlib.contextmanager
def if_stored(what: str) -> Iterator[None]:
    """For records that an answer can do without, so that a full disk does not cost it."""
    try:
        yield
    except WriteError as error:
        log.error("The database could not store %s: %s", what, error)
