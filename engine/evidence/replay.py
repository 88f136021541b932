"""Run a recorded failure again, from the evidence alone."""

from engine.common.concurrency import both
from engine.core.program import Program
from engine.core.result import Outcome, Result, Verdict
from engine.evidence.record import Record
from engine.judge.finding import Disagreement, Doubt, Finding
from engine.judge.judge import Judge
from engine.judge.rerun import confirm, fail_afresh
from engine.judge.solution import LoadedSolution
from engine.judge.tools.loaded_kit import LoadedKit
from engine.judge.tools.loaded_part import Boxes
from engine.judge.undefined_behaviour import CheckedJudge
from engine.judge.wording import failure
from sandbox import Backend


async def replay(backend: Backend, record: Record, solution: Program | None) -> Result:
    """The result has a verdict exactly if the failure was reproduced. Another solution may fail in any way."""
    text, verdict = record.result.input, record.result.verdict
    if text is None or verdict is None:
        return _not_reproduced("This evidence records no failure of the solution.")
    problem = record.problem
    async with Boxes(backend) as boxes:
        limits = record.time_limit_seconds, problem.memory_limit_mb if problem else None
        loaded, kit = await both(
            LoadedSolution.load(boxes, solution or record.solution, *limits), LoadedKit.load(boxes, record.kit)
        )
        judge = Judge(loaded, kit, problem)
        checked = CheckedJudge.beside(judge, boxes)
        try:
            if solution and (other := await fail_afresh(judge, text, None)):
                verdict = other.verdict
            finding = await confirm(judge, checked, Finding(text, Verdict(verdict), "", {}))
        except Disagreement:
            return _not_reproduced("The references now disagree on this input.")
    if finding.doubt is Doubt.INVALID:
        return _not_reproduced("The kit does not accept the recorded input.")
    if finding.doubt is Doubt.NOT_REPEATED:
        return _not_reproduced(f"The solution did not fail with {verdict} on the recorded input.")
    result = failure(judge, finding, None)
    return result.model_copy(update={"headline": f"Reproduced. {result.headline}", "tests_run": 1})


def _not_reproduced(reason: str) -> Result:
    return Result(outcome=Outcome.NONE_FOUND, headline="Not reproduced", notes=[reason])
