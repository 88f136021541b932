class StandsForBase(type):
    """For an adapter that is a subclass: the engine's own objects count as its instances."""

    def __instancecheck__(cls, instance: object) -> bool:
        is_adapter = cls.__module__.startswith("compat.")  # and not a program's own subclass of one
        return isinstance(instance, cls.__mro__[1]) if is_adapter else super().__instancecheck__(instance)
