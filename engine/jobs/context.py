"""What all jobs of one engine share."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING

from engine import cluster
from engine.common.concurrency import Report
from engine.common.days import Clock
from engine.common.errors import Refusal
from engine.core.settings import Settings
from engine.jobs.executor import Labour, LocalLabour
from engine.jobs.groups import Groups
from engine.jobs.history import History
from engine.kits.library import KitLibrary
from engine.models.client import Models
from engine.problems.catalogue import Catalogue
from engine.problems.contests import Contests
from engine.problems.fetcher import Fetcher
from engine.problems.transcriber import Transcriber
from engine.rounds.pause import Embargo
from engine.rounds.store import RoundStore
from sandbox import Backend, SandboxUnavailable, connect
from storage import Database

if TYPE_CHECKING:
    import httpx


class Context:
    def __init__(
        self, settings: Settings, database: Database, transport: "httpx.AsyncBaseTransport | None", clock: Clock
    ) -> None:
        self.settings, self.database, self.clock = settings, database, clock
        self.models = Models(settings, database.model_requests, clock)
        fetcher = Fetcher(settings.contact_judges, transport)
        contests = Contests(fetcher, database.finished_contests, clock)
        self.rounds = RoundStore(database.rounds, clock)
        self.embargo = Embargo(self.rounds, clock)
        transcriber = Transcriber(self.models, database.transcripts)
        self.catalogue = Catalogue(database, fetcher, contests, transcriber, self.embargo)
        self.library = KitLibrary(database, self.models, clock)
        self.history = History(settings, database, clock)
        self.groups = Groups(settings, database)
        self._backend: Backend | None = None
        self._connecting = asyncio.Lock()
        self.labour: Labour = LocalLabour(self.backend)
        if settings.temporal_address:
            self.labour = cluster.dispatcher(settings)

    async def backend(self, report: Report) -> Backend:
        """Return it ready to start boxes, or raise Refusal. The first call may build the image."""
        try:
            async with self._connecting:
                if self._backend is None:
                    self._backend = await connect(
                        self.settings.sandbox, self.settings.base_image, self.settings.docker_runtime
                    )
            await self._backend.prepare(report)
        except SandboxUnavailable as error:
            raise Refusal(str(error)) from None
        return self._backend

    @asynccontextmanager
    async def deadline(self, extra_seconds: float = 0) -> AsyncIterator[float]:
        """Hold the block to a job's time. Yields when that ends, on the monotonic clock."""
        seconds = self.settings.job_seconds + extra_seconds
        try:
            async with asyncio.timeout(seconds):
                yield time.monotonic() + seconds
        except TimeoutError:
            raise Refusal(f"The job did not finish within its {seconds:g} s. Try again later.") from None

    async def close(self) -> None:
        await self.labour.close()
        if self._backend:
            await self._backend.close()
        await self.database.close()
