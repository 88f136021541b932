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
from types import CodeType, ModuleType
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
    if module.__name__ in _OLD_MODULES:
        module.__class__ = _OldModule
    else:
        vars(module).setdefault("__getattr__", partial(_look_up, module.__name__))
    for path, renamed in ATTRIBUTES.items():
        if path.startswith(f"{module.__name__}:"):
            _add_old_attributes(getattr(module, path.partition(":")[2]), renamed)


def _add_old_attributes(owner: Any, renamed: dict[str, str]) -> None:
    methods = {old: new for old, new in renamed.items() if callable(vars(owner).get(new))}
    for old, new in renamed.items():
        setattr(owner, old, vars(owner)[new] if old in methods else _property(new))

    def follow_overrides(subclass: type) -> None:
        """The engine calls the new name, so a subclass's method by the old name must answer to that too."""
        for old in methods.keys() & vars(subclass).keys():
            setattr(subclass, methods[old], vars(subclass)[old])

    if methods:
        owner.__init_subclass__ = classmethod(follow_overrides)


def _property(new: str) -> property:
    if ":" in new:  # its adapter is imported only if a program uses it
        adapter = partial(pkgutil.resolve_name, new)
        return property(lambda self: adapter().fget(self), lambda self, value: adapter().fset(self, value))
    return property(attrgetter(new), lambda self, value: setattr(self, new, value))


class _OldModule(ModuleType):
    """Forwards the names that it has lost. That includes writes, for programs that set or mock one."""

    def __getattr__(self, name: str) -> Any:
        if name != "__all__":
            return _look_up(self.__name__, name)
        left = [path.partition(":")[2] for path in NAMES if path.startswith(f"{self.__name__}:")]
        moved = vars(import_module(MODULES[self.__name__])) if self.__name__ in MODULES else {}
        return sorted(each for each in {*vars(self), *left, *moved} if not each.startswith("_"))

    def __setattr__(self, name: str, value: Any) -> None:
        is_lost = self.__name__ in MODULES or f"{self.__name__}:{name}" in NAMES
        if not is_lost or name in vars(self) or name.startswith("__") or f"{self.__name__}.{name}" in sys.modules:
            super().__setattr__(name, value)
        else:
            place = _new_place(self.__name__, name)
            _replaced[place].append(getattr(*place, None))
            setattr(*place, value)

    def __delattr__(self, name: str) -> None:
        """That is how a mock is undone on an object that seems to inherit the name, so the earlier value returns."""
        if name in vars(self):
            super().__delattr__(name)
        elif earlier := _replaced[place := _new_place(self.__name__, name)]:
            setattr(*place, earlier.pop())
        else:
            raise AttributeError(name)


class _StandInLoader(Loader):
    def exec_module(self, module: ModuleType) -> None:
        _add_old_names(module)

    def get_code(self, name: str) -> CodeType:
        """For `python -m`."""
        return compile(f"import runpy; runpy.run_module({MODULES[name]!r}, run_name='__main__')", name, "exec")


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
