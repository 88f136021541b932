"""python -m benchmarks.rounds FOLDER: a round on ICPC packages' statements, played by their submissions."""

import asyncio
import random
import statistics
import tempfile
import time
from collections import Counter
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from engine import Engine, Program, Settings
from engine.common.concurrency import stop, together
from engine.problems.package import Package
from engine.rounds.problem_set import MOST_PROBLEMS, Offer
from engine.rounds.round import Phase, Place, Readiness, RoundProblem, Rules, Status, Submission
from engine.rounds.store import Contest

MEMBERS = 30
FILED = ("accepted", "wrong_answer", "time_limit_exceeded", "run_time_error")


class Entry(NamedTuple):
    problem: RoundProblem
    filed: str
    program: Program


class Run:
    def __init__(self, engine: Engine, contest: Contest) -> None:
        self._rounds, self._contest = engine.rounds, contest
        self.sent: list[tuple[Entry, Submission]] = []

    async def rush(self, entries: list[Entry], seconds: float) -> str:
        """Each entry is another member's, and they are spread evenly over that time."""
        started, first = time.time(), len(self.sent)

        async def send(at: int) -> tuple[float, float]:
            await asyncio.sleep(at * seconds / len(entries))
            user, entry, sent_at = f"member:{(first + at) % 90}", entries[at], time.time()
            await self._rounds.members.join(self._contest, user, user)
            submission = await self._rounds.members.submit(self._contest, user, entry.problem, entry.program, sent_at)
            self.sent.append((entry, submission))
            await self._rounds.members.until(lambda: submission.judgement)
            return sent_at, time.time()

        times = await together(map(send, range(len(entries))))
        waits, (last_sent, last_judged) = [end - start for start, end in times], map(max, zip(*times, strict=True))
        kinds = Counter(f"{each.filed} {each.program.language}" for each in entries)
        return (
            f"{len(entries)} in {last_sent - started:.0f} s: done {last_judged - last_sent:.1f} s after the last; "
            f"wait median {statistics.median(waits):.1f} s, longest {max(waits):.1f} s\n  {dict(sorted(kinds.items()))}"
        )

    def tally(self) -> str:
        seen = {(entry.problem.number, entry.program.source): (entry, sent) for entry, sent in self.sent}.values()
        lines = [f"  {filed}: {dict(Counter(str(x.status) for e, x in seen if e.filed == filed))}" for filed in FILED]
        odd = [(e, x) for e, x in seen if (e.filed == "accepted") != (x.status is Status.PASSED)]
        return "\n".join(lines + [f"  {e.problem.title}, {e.filed}/{e.program.name}: {x.status}" for e, x in odd])


async def measure(packages: list[Package], seed: int, data_dir: Path) -> None:
    async with Engine(
        Settings.load().model_copy(update={"data_dir": data_dir, "model_requests_per_user": 99})
    ) as engine:
        rounds, started = engine.rounds, time.time()
        (await engine.sandbox()).keep_ready(engine.settings.ready_boxes)  # as `serve` does
        scheduler = asyncio.create_task(rounds.run())
        try:
            offer = Offer(statements=[(each.folder.name, each.without_kit()) for each in packages])
            place, rules = Place(group="benchmark:group:1", chat="benchmark:1"), Rules(hack_minutes=1)
            contest = await rounds.organiser.create("Benchmark", place, "coach:1", started, rules, offer)
            played = contest.round
            await rounds.members.until(lambda: all(x.readiness is not Readiness.PREPARING for x in played.problems))
            print(f"Prepared in {time.time() - started:.0f} s")
            for problem in played.problems:
                print(f"  {problem.title}: {problem.tests} tests, {problem.large_tests} large.", *problem.notes)
            await rounds.members.until(lambda: played.phase is Phase.CODING)
            entries = [
                Entry(problem, filed, program)
                for package, problem in zip(packages, played.problems, strict=True)
                for filed in FILED
                for program in package.submissions(filed)
                if problem.is_open
            ]
            random.Random(seed).shuffle(entries)
            run = Run(engine, contest)
            print(await run.rush(entries[:MEMBERS], 60))
            print(await run.rush(entries[:MEMBERS], 0))
            if rest := entries[MEMBERS:]:
                await run.rush(rest, 0)
            print(f"On the fixed tests:\n{run.tally()}")
            for _ in ("coding", "hacking"):
                await rounds.organiser.end(contest)
            await rounds.members.until(lambda: played.phase is Phase.OVER)
            print(f"After the bot's stress tests:\n{run.tally()}")
        finally:
            await stop(scheduler)


def main(folder: Annotated[Path, typer.Argument(help="It holds the packages.")], seed: int = 0) -> None:
    packages = [Package(config.parent) for config in sorted(folder.rglob("problem.yaml"))][:MOST_PROBLEMS]
    with tempfile.TemporaryDirectory() as data_dir:
        asyncio.run(measure(packages, seed, Path(data_dir)))


if __name__ == "__main__":
    typer.run(main)
