"""A kit after its first build: failures, quarantine, imports, and kits written ahead."""

import pytest

from engine import Engine, ProblemSource, Refusal, Settings
from tests.fakes.boxes import own
from tests.helpers import (
    ABS_SUM,
    SUM,
    SUM_STATEMENT,
    Clock,
    on_list,
    reply_a,
    reply_b,
    result_of,
    sides,
)

pytestmark = pytest.mark.usefixtures("fake_boxes")

SOURCE = ProblemSource(document=SUM_STATEMENT)
OWN = ProblemSource(document=SUM_STATEMENT, scope="here")


async def test_a_failed_kit_is_not_paid_for_again_within_the_hour(models):
    models.play([reply_a(own("print(0)"))] * 2 + [reply_a()], [reply_b()] * 2)
    async with Engine(Settings(), clock=(clock := Clock())) as engine:
        await result_of(engine, ABS_SUM, "ann", SOURCE)
        assert "asked for in 1 h 0 min" in (await result_of(engine, ABS_SUM, "bo", SOURCE)).message
        assert sides(models) == "AAB"
        clock.now += 3600
        assert (await result_of(engine, ABS_SUM, "bo", SOURCE)).input == "1\n-1\n"


async def test_references_that_disagree_are_quarantined_and_their_successors_face_that_input(models, engine):
    rarely_wrong = reply_b(on_list("print(sum(a) + (31337 in a))"), large=[own("print(1); print(31337)")])
    models.play([reply_a()] * 3, [rarely_wrong, rarely_wrong, reply_b()])
    result = await result_of(engine, on_list("print(sum(a) - (31337 in a))"), "ann", SOURCE)
    shelf = await engine.kits.view(SOURCE)
    assert (result.outcome, shelf.kit, shelf.history.disputed) == ("unconfirmed", None, ["1\n31337\n"])
    assert shelf.history.quarantined

    assert len(await engine.preparations.work()) == 1
    assert sides(models) == "AAABBB" and "31337" in models.asked[-1].prompt
    assert (await result_of(engine, ABS_SUM, "ann", SOURCE)).model_requests == 0


async def test_what_a_moderator_imports_or_drops_stays_in_their_scope(models, engine):
    models.play([reply_a()] * 2, [reply_b(SUM + "# shared"), reply_b(SUM + "# rewritten")])
    await result_of(engine, ABS_SUM, problem=SOURCE)
    await engine.kits.import_replies(OWN, [("b", reply_b(SUM + "# imported")), ("a", reply_a())])
    assert "# imported" in (await engine.kits.view(OWN)).kit.references[1].source
    await engine.kits.drop(OWN)
    await result_of(engine, ABS_SUM, problem=OWN)
    assert "# rewritten" in (await engine.kits.view(OWN)).kit.references[1].source
    assert "# shared" in (await engine.kits.view(OWN.model_copy(update={"scope": "there"}))).kit.references[1].source


@pytest.mark.parametrize(
    ("texts", "cause"),
    [
        ([reply_a()], "answer to request B"),
        ([reply_b()] * 2, "Two of the files"),
        ([reply_a()[:-9], reply_b()], "f0 holds no whole"),
    ],
    ids=range(3),
)
async def test_answers_that_cannot_be_imported(engine, texts, cause):
    with pytest.raises(Refusal, match=cause):
        await engine.kits.import_replies(SOURCE, [(f"f{n}", text) for n, text in enumerate(texts)])


async def test_a_list_is_priced_first_and_then_written_over_days_and_restarts(models):
    models.play([reply_a()] * 3, [reply_b()] * 3)
    sources = {name: ProblemSource(document=f"{name}\n{SUM_STATEMENT}", scope="here") for name in ("P", "Q", "R")}
    sources["bare"] = ProblemSource(document="Add.", scope="here")
    settings, clock = Settings(model_requests_per_user=4), Clock()
    async with Engine(settings, clock=clock) as engine:
        estimate = await engine.preparations.estimate(sources, "coach")
        assert (estimate.requests, estimate.days, list(estimate.refused)) == ((6, 12), (2, 3), ["bare"])
        assert not models.asked and not await engine.preparations.waiting("here")
        await engine.preparations.add(estimate.needed)
        assert [problem.title for problem in await engine.preparations.work()] == ["P", "Q"]
        assert not await engine.preparations.work()
    clock.now += 86_400
    async with Engine(settings, clock=clock) as engine:
        assert [problem.title for problem in await engine.preparations.work()] == ["R"]
        assert (await engine.preparations.estimate(sources, "coach")).ready == ["P", "Q", "R"]
