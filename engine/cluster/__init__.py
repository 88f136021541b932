"""Orders on Temporal, for workers on other machines. The modules here need the extra `cluster`."""

from importlib.util import find_spec

from engine.common.errors import Refusal
from engine.core.settings import Settings
from engine.jobs.executor import Executor


def require_library() -> None:
    if find_spec("temporalio") is None:
        raise Refusal("Temporal's library is not installed. In the clone, run: pip install '.[cluster]'")


def dispatcher(settings: Settings) -> Executor:
    require_library()
    from engine.cluster.remote_executor import RemoteExecutor

    return RemoteExecutor(settings)
