"""Released attributes whose values have changed, so that a plain alias in the table would not do."""

from pkgutil import resolve_name


def adapted(adapter: str) -> property:
    """Stands for a property in `compat`, which is imported only when a program uses the attribute."""
    return property(
        lambda instance: resolve_name(adapter).fget(instance),
        lambda instance, value: resolve_name(adapter).fset(instance, value),
    )
