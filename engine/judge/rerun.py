"""The last word on a failure: every format, every reference and the solution, each in a fresh process."""

import time
from dataclasses import replace

from engine.core.result import Verdict
from engine.judge.finding import Doubt, Finding
from engine.judge.judge import Judge
from engine.judge.tools.loaded_kit import Patience
from engine.judge.undefined_behaviour import CheckedJudge

_REFERENCE_SECONDS = 15
# A bug that depends on chance, such as an unset variable, is still a bug when it shows again.
_TRIES = 5


async def fail_afresh(judge: Judge, text: str, verdict: Verdict | None) -> Finding | None:
    """Return the failure of this kind, or of any kind, on this input, if there is one."""
    for _ in range(1 if verdict is Verdict.TLE else _TRIES):
        patience = Patience(time.monotonic() + 60, _REFERENCE_SECONDS, fresh=True, reach=None)
        judged = await judge.test([text], patience, lambda finding: verdict in (None, finding.verdict))
        if judged.finding or not (judged.passed or judged.failed):
            return judged.finding
    return None


async def confirm(plain: Judge, checked: CheckedJudge | None, finding: Finding) -> Finding:
    """Return the failure as it stands after the rerun. It is a counterexample if it has no doubt."""
    is_sample = finding.input in plain.official
    if not is_sample and not await plain.kit.valid([finding.input]):
        return replace(finding, doubt=Doubt.INVALID)
    judge = plain
    if finding.verdict is Verdict.UB:
        if checked is None or await checked.start() is None:
            return replace(finding, doubt=Doubt.NOT_REPEATED)
        judge = checked
    again = await fail_afresh(judge, finding.input, finding.verdict)
    if again is None:
        return replace(finding, doubt=finding.doubt or Doubt.NOT_REPEATED)
    if again.verdict is Verdict.UB:
        [run] = await plain.solution.run([again.input], Patience(time.monotonic()))
        again = replace(again, actual=run.stdout.decode(errors="replace"))
    if checked and again.verdict in (Verdict.RE, Verdict.UB):
        again = await checked.locate(again)
    return again
