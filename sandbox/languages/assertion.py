"""An assertion that a language's module is asked to put into a solution.

The inserted code counts its visits, which expressions may use as VISITS. On the first `visits` of them, and when the
condition is false, it writes a line of its own to standard error: the mark, the visit, 1 or 0, the watched values and
the visit again, separated by tabs. After a false condition it exits, in a way that the solution cannot catch.
"""

import re
from string import Template
from typing import NamedTuple

Inserted = tuple[str, dict[str, str]]  # the source, and the files beside it

_COMMENT = r"(?m)//.*|/\*(?s:.*?)\*/|^[ \t]*#.*"


class Assertion(NamedTuple):
    condition: str
    watched: list[str]
    above: str  # the source before its place
    below: str
    lines: list[str]  # the unpatched solution, from the line that it stands next to
    after: bool  # whether it follows that line
    mark: str
    visits: int
    exit_code: int

    def fill(self, helper: str) -> str:
        """Put in $mark, $visits and $exit_code."""
        return Template(helper).substitute(mark=self.mark, visits=self.visits, exit_code=self.exit_code)

    def with_statement(self, call: str) -> str:
        """For languages with braces. The call gives false, so the body of a braceless `if` or loop stays its body."""
        is_body = not re.sub(_COMMENT, "", self.above).rstrip().endswith((";", "{", "}", ":"))
        return f"{self.above}if ({call}) {{}} else{'' if is_body else ' {}'}\n{self.below}"
