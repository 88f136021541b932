"""An input format is one function, `read(r)`. What stands behind `r` decides what it does.

A format is untrusted code, so this whole package is sent into a box and run there, from `tool`. It uses
only the standard library and relative imports. `engine.judge.tools.format_client` is the host's end.
"""
