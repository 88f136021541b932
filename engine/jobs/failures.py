"""Every way in which a job's work can fail, as a result."""

import logging
from collections.abc import Awaitable
from functools import partial

from engine.common.errors import DISK_FAULT, LetterNeeded, Refusal, StatementNeeded
from engine.core.result import Outcome, Result
from engine.judge import wording
from sandbox import CompileError, SandboxError, SandboxUnavailable
from storage import WriteError

log = logging.getLogger(__name__)


async def as_result(job: str, work: Awaitable[Result]) -> Result:
    """Whatever goes wrong, the user gets a message and the log gets the rest."""
    error = partial(Result, outcome=Outcome.ERROR)
    try:
        return await work
    except CompileError as failure:
        return wording.compile_error(str(failure))
    except (Refusal, SandboxUnavailable) as refusal:
        return error(
            headline=str(refusal),
            needs_statement=isinstance(refusal, StatementNeeded),
            needs_letter=isinstance(refusal, LetterNeeded),
        )
    except SandboxError as failure:
        log.warning("The sandbox failed: %s", failure)
        return error(headline="The sandbox failed, which says nothing about your solution. Try again.")
    except WriteError as failure:
        log.error("The database failed: %s", failure)
        return error(headline=DISK_FAULT)
    except Exception:
        log.exception("The job failed")
        return error(headline=f"Something went wrong on our side (job {job}). Try again, or tell the operator.")
