"""Rounds with programs that need real boxes."""

from engine import ProblemSource
from engine.rounds.problem_set import Offer
from tests.engine.rounds.driver import round_driver
from tests.helpers import SUM_STATEMENT, reply_a, reply_b

FORMAT = "def read(r):\n    r.int(3, 3); r.eol()\n    r.ints(3, 1, 3); r.eol()\n"


async def test_a_killed_solution_and_one_that_lacks_a_module_are_not_judged(brisk_rounds, models):
    models.play(reply_a(format=FORMAT), reply_b(format=FORMAT))
    async with round_driver() as played:
        await played.create(Offer(statements=[("total.txt", ProblemSource(document=SUM_STATEMENT))]))
        for code in ("import os; os.kill(os.getpid(), 9)", "import numpy_or_so"):
            assert (await played.submit(code)).status == "unjudged"
