"""Rounds with programs that need real boxes."""

from bot.rounds.replies import verdicts
from engine.rounds.problem_set import Offer
from tests.bot.rounds import total_package
from tests.engine.playing import playing


async def test_undefined_behaviour_with_right_output_stays_a_pass(brisk_rounds, cpp_backend):
    code = """#include <cstdio>
    int main() { int n; long long x, s = 0; scanf("%d", &n); volatile int h = 2147483647; h = h + n;
    while (n--) scanf("%lld", &x), s += x; printf("%lld", s); }"""
    async with playing(search_tests=20) as played:
        await played.create(Offer(packages=[total_package()]), hack_minutes=5)
        submission = await played.submit(code, name="a.cpp")
        await played.finish()
        assert submission.status == "passed" and "undefined behaviour" in verdicts.flag(played.contest, submission)


async def test_a_killed_solution_and_one_that_lacks_a_module_are_not_judged(brisk_rounds):
    async with playing() as played:
        await played.create(Offer(packages=[total_package()]))
        for code in ("import os; os.kill(os.getpid(), 9)", "import numpy_or_so"):
            assert (await played.submit(code)).status == "unjudged"
