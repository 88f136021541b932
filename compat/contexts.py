"""Classes that took, or were, the one context that held everything."""

from typing import TYPE_CHECKING

from compat.subclasses import StandsForBase
from engine import cluster
from engine.common.days import Clock
from engine.core.settings import Settings
from engine.kits import manager, preparations
from engine.rounds.context import RoundContext
from storage import Database

if TYPE_CHECKING:
    import httpx


class Context(RoundContext, metaclass=StandsForBase):
    def __init__(
        self, settings: Settings, database: Database, transport: "httpx.AsyncBaseTransport | None", clock: Clock
    ) -> None:
        executor = cluster.dispatcher(settings) if settings.temporal_address else None
        super().__init__(settings, database, transport, clock, executor)


class KitDesk(manager.KitManager, metaclass=StandsForBase):
    def __init__(self, context: Context) -> None:
        super().__init__(context.problems, context.library, context.backend)


class Preparations(preparations.Preparations, metaclass=StandsForBase):
    def __init__(self, context: Context) -> None:
        super().__init__(
            context.settings,
            context.database,
            context.models.budget,
            context.problems,
            context.library,
            context.backend,
        )
