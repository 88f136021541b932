"""From a counterexample's evidence to its hints: one model request, then the checks."""

from engine.common.concurrency import Report
from engine.common.errors import Refusal
from engine.common.texts import clip
from engine.core.hints import Dropped, Hints
from engine.core.result import Outcome
from engine.evidence.record import Record
from engine.hints.checks import HintChecks
from engine.hints.patch import Listing
from engine.hints.probe import MOST_WATCHED, Probe
from engine.hints.request import HintReply, hint_request
from engine.jobs.context import Context
from engine.jobs.executor import Desk, Order
from engine.judge.finding import Disagreement
from engine.judge.tools.loaded_kit import Jury
from engine.judge.tools.loaded_part import Boxes
from engine.models.budget import Payer
from sandbox import Backend

_MOST_CHARACTERS = 30_000
_SEARCH_SECONDS = 10


async def explain(context: Context, record: Record, payer: Payer, report: Report) -> Hints:
    if record.result.outcome is not Outcome.COUNTEREXAMPLE:
        raise Refusal("Hints need a confirmed failure, and this result has none.")
    if len(record.solution.source) > _MOST_CHARACTERS:
        raise Refusal(f"Hints are for solutions of up to {_MOST_CHARACTERS:,} characters. Remove the unused code.")
    if not context.settings.has_model:
        raise Refusal("Hints need a model, and none is set up. The operator can set GEMINI_API_KEY.")
    await context.labour.prepare(report)
    await context.models.budget.require(payer, 1)
    report("A model is reading your solution")
    reply, model = await context.models.ask(hint_request(record), HintReply, payer)
    seconds = min(_SEARCH_SECONDS, context.settings.search_seconds)
    return await context.labour.run(HintOrder(record=record, reply=reply, model=model, seconds=seconds), report)


class HintOrder(Order[Hints]):
    product = Hints

    record: Record
    reply: HintReply
    model: str
    seconds: float  # for each search

    async def perform(self, backend: Backend, desk: Desk, report: Report) -> Hints:
        record, hints = self.record, Hints(model=self.model, nudge=_words(self.reply.nudge))
        async with Boxes(backend) as boxes:
            checks = HintChecks(record, boxes, await Jury.load(boxes, record.kit), self.seconds, report)
            try:
                return await _checked(hints, self.reply, record, checks)
            except Disagreement:
                raise Refusal("The references disagreed while the hints were tested, so none can be given.") from None


async def _checked(hints: Hints, reply: HintReply, record: Record, checks: HintChecks) -> Hints:
    try:
        patched = Listing.of(record.solution.source).patched(reply.patch)
        hints.patch = await checks.patch(patched)
    except (Dropped, Refusal) as fault:
        hints.patch_fault = str(fault) if isinstance(fault, Dropped) else "the patched solution could not be judged"
        hints.invariant_fault = "there is no working patch to test it in"
        return hints
    watched = [each.strip() for each in reply.watch if each.strip()][:MOST_WATCHED]
    probe = Probe(reply.line, reply.when, reply.condition.strip(), watched)
    try:
        hints.invariant = await checks.invariant(_words(reply.invariant), probe, patched)
    except (Dropped, Refusal) as fault:
        hints.invariant_fault = str(fault) if isinstance(fault, Dropped) else "it could not be judged"
    return hints


def _words(text: str) -> str:
    return clip(" ".join(text.split()), 400)
