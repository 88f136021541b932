"""Renamed parameters, which a released program may pass by their old names."""

import inspect
from collections.abc import Callable, Mapping
from functools import cache, wraps
from typing import Any

Renamed = tuple[tuple[str, str], ...]


def with_old_arguments(thing: Any, renamed: Mapping[str, str]) -> Any:
    """A class is adapted in place, so that it stays the class of the objects that the engine makes."""
    return _adapt(thing, tuple(renamed.items()))


@cache
def _adapt(thing: Any, renamed: Renamed) -> Any:
    if not inspect.isclass(thing):
        return _function(thing, renamed)
    for name in {"__init__", *(name for name in dir(thing) if not name.startswith("_"))}:
        member = inspect.getattr_static(thing, name)
        if inspect.isfunction(member):
            if (adapted := _function(member, renamed)) is not member:
                setattr(thing, name, adapted)
        elif (
            isinstance(member, classmethod) and (adapted := _function(member.__func__, renamed)) is not member.__func__
        ):
            setattr(thing, name, classmethod(adapted))
    return thing


def _function(function: Callable[..., Any], renamed: Renamed) -> Callable[..., Any]:
    signature = inspect.signature(function)
    new_names = {old: new for old, new in renamed if new in signature.parameters}
    if not new_names:
        return function

    def call(*arguments: Any, **keywords: Any) -> Any:
        return function(*arguments, **{new_names.get(name, name): value for name, value in keywords.items()})

    async def call_async(*arguments: Any, **keywords: Any) -> Any:
        return await call(*arguments, **keywords)

    adapter: Any = wraps(function)(call_async if inspect.iscoroutinefunction(function) else call)
    old_names = {new: old for old, new in new_names.items()}
    parameters = [each.replace(name=old_names.get(name, name)) for name, each in signature.parameters.items()]
    adapter.__signature__ = signature.replace(parameters=parameters)
    return adapter  # type: ignore[no-any-return]
