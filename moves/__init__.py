"""Keeps released names working after they have moved. Each package calls `attach`, and `table.py` says what went where.

An old module that is gone is imported as a stand-in, which forwards to the new places. A module that still exists
answers for the names that have left it. Nothing here changes what today's names mean.
"""

import pkgutil
import sys
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import attrgetter
from types import ModuleType
from typing import Any

from moves.table import ARGUMENTS, ATTRIBUTES, MODULES, NAMES

_OLD_MODULES = {*MODULES, *(path.partition(":")[0] for path in NAMES)}
_CONCERNED = {
    *_OLD_MODULES,
    *(module.rpartition(".")[0] for module in MODULES),
    *(path.partition(":")[0] for path in ATTRIBUTES),
}

_replaced: dict[tuple[ModuleType, str], list[Any]] = defaultdict(list)


def attach(package: str) -> None:
    """Call it last in the package's `__init__`."""
    if _Finder not in map(type, sys.meta_path):
        sys.meta_path.insert(0, _Finder())
    for name in _CONCERNED & sys.modules.keys():
        if name.partition(".")[0] == package:
            _add_old_names(sys.modules[name])


def _new_place(module: str, name: str) -> tuple[ModuleType, str]:
    target, _, new_name = NAMES.get(f"{module}:{name}", MODULES.get(module, "")).partition(":")
    if not target or name.startswith("__"):
        raise AttributeError(f"module {module!r} has no attribute {name!r}")
    return import_module(target), new_name or name


def _look_up(module: str, name: str) -> Any:
    if f"{module}.{name}" in MODULES:
        return import_module(f"{module}.{name}")
    found = getattr(*_new_place(module, name))
    if renamed := ARGUMENTS.get(f"{module}:{name}"):
        return import_module("compat.arguments").with_old_arguments(found, renamed)
    return found


def _add_old_names(module: ModuleType) -> None:
    vars(module).setdefault("__getattr__", partial(_look_up, module.__name__))
    for path, renamed in ATTRIBUTES.items():
        if path.startswith(f"{module.__name__}:"):
            owner = getattr(module, path.partition(":")[2])
            for old, new in renamed.items():
                setattr(owner, old, _old_attribute(owner, new))


def _old_attribute(owner: type, new: str) -> object:
    if ":" in new:  # its adapter is imported only if a program uses it
        adapter = partial(pkgutil.resolve_name, new)
        return property(lambda self: adapter().fget(self), lambda self, value: adapter().fset(self, value))
    if callable(method := vars(owner).get(new)):
        return method
    return property(attrgetter(new), lambda self, value: setattr(self, new, value))


class _StandIn(ModuleType):
    """Writes are forwarded too, for programs that set or mock a name in the old module."""

    def __getattr__(self, name: str) -> Any:
        return [each for each in dir(self) if each[0] != "_"] if name == "__all__" else _look_up(self.__name__, name)

    def __dir__(self) -> list[str]:
        left = [path.partition(":")[2] for path in NAMES if path.startswith(f"{self.__name__}:")]
        return sorted({*left, *dir(import_module(MODULES[self.__name__]))})

    def __setattr__(self, name: str, value: Any) -> None:
        if name.startswith("__") or f"{self.__name__}.{name}" in MODULES:
            super().__setattr__(name, value)
        else:
            place = _new_place(self.__name__, name)
            _replaced[place].append(getattr(*place, None))
            setattr(*place, value)

    def __delattr__(self, name: str) -> None:
        """That is how a mock is undone on an object that seems to inherit the name, so the earlier value returns."""
        if not _replaced[place := _new_place(self.__name__, name)]:
            raise AttributeError(name)
        setattr(*place, _replaced[place].pop())


class _StandInLoader(Loader):
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return _StandIn(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """It holds nothing of its own."""


class _SourceLoader(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _add_old_names(module)


class _Finder(MetaPathFinder):
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in _CONCERNED:
            return None
        spec = PathFinder.find_spec(name, path)
        if spec and spec.origin:  # a folder with no origin is what `git pull` leaves of a package: its __pycache__
            spec.loader = _SourceLoader(name, spec.origin)
            return spec
        is_package = any(each.startswith(f"{name}.") for each in MODULES)
        return ModuleSpec(name, _StandInLoader(), is_package=is_package) if name in MODULES else None
