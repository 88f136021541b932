"""The one request that sees the solution. Its reply holds only inputs, which the kit judges like any others."""

from engine.common.templates import render
from engine.core.kit import Part
from engine.core.problem import Problem
from engine.core.program import Program
from engine.judge.tools.loaded_kit import LoadedKit
from engine.judge.tools.loaded_part import Boxes, load_part
from engine.kits.replies import generators_from
from engine.models.budget import Payer
from engine.models.client import Models
from engine.models.provider import Question
from engine.models.replies import Reply
from engine.stress.search.stages import Generated, Given, Stage

TARGETED = "targeted"

_MOST_INPUTS = 10


class TargetedReply(Reply):
    suspicions: str  # for the model's own thinking; nobody is shown it
    inputs: list[str]
    generators: list[str]


async def propose(models: Models, payer: Payer, problem: Problem, solution: Program) -> Part:
    text = render("kits/prompts/targeted.txt", problem=problem, solution=solution)
    reply, model = await models.ask(Question(TARGETED, text, problem.pictures), TargetedReply, payer)
    tests = [text.rstrip() + "\n" for text in reply.inputs[:_MOST_INPUTS]]
    return Part(name=TARGETED, model=model, tests=tests, generators=generators_from(reply.generators))


async def targeted_stages(proposal: Part, boxes: Boxes, kit: LoadedKit, seed: int) -> list[Stage]:
    """The generators run in a box of their own, and never join the kit."""
    generators = (await load_part(boxes, proposal)).generators if proposal.generators else []
    stages: list[Stage] = [Generated(TARGETED, 1, each, kit, seed, large=True) for each in generators]
    valid = await kit.valid(proposal.tests)
    return [Given(TARGETED, valid), *stages] if valid else stages
