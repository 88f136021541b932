"""Descriptions of which lines of an input each number counts."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

Line = list[str]
Known = dict[str, int]  # the numbers read so far, by their names in the format

_BEAM = 12
MOST_STATEMENTS = 14
MOST_COLUMNS = 8
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,39}")


@dataclass(frozen=True)
class _Count:
    name: str
    less: int = 0

    def __str__(self) -> str:
        return f"{self.name} - {self.less}" if self.less else self.name

    def value(self, known: Known) -> int:
        return known[self.name] - self.less


@dataclass(frozen=True)
class Statement:
    """A line, or rows of lines, and what each holds."""

    shape: str  # "values", "list", "counted", "string", "typed" or "tree"
    rows: _Count | None = None
    length: _Count | None = None  # of a list or string
    columns: int = 0  # of values

    @property
    def cost(self) -> int:
        """How long its description is."""
        return 2 + self.columns + {"typed": 3, "tree": -3}.get(self.shape, 0)

    def lines(self, lines: list[Line], at: int, known: Known) -> list[Line] | None:
        """Return the lines from `at` that this statement reads, if it fits them."""
        count = self.rows.value(known) if self.rows else 1
        block = lines[at : at + max(0, count)]
        if len(block) != count or not all(self._fits(line, known) for line in block):
            return None
        return block if self.shape != "tree" or _is_tree(block) else None

    def _fits(self, line: Line, known: Known) -> bool:
        if self.length and self.shape == "string":
            return len(line) == 1 and len(line[0]) == self.length.value(known)
        if self.length:
            return len(line) == self.length.value(known) and integers(line)
        if self.shape == "counted":
            return line[:1] == [str(len(line) - 1)] and integers(line)
        return 0 < len(line) <= MOST_COLUMNS if self.shape == "typed" else len(line) == self.columns

    def learn(self, number: int, block: list[Line]) -> Known:
        if self.rows or self.shape != "values" or self.columns > MOST_COLUMNS:
            return {}
        return {f"v{number}_{at}": int(word) for at, word in enumerate(block[0]) if integers([word])}


# The lines that one statement read in each case, with the numbers known at that point.
Blocks = list[tuple[list[Line], Known]]
Seen = list[Blocks]  # for each statement


def integers(words: Line) -> bool:
    return all(map(_INTEGER.fullmatch, words))


def _is_tree(edges: list[Line]) -> bool:
    neighbours: dict[str, list[str]] = {}
    for u, v, *_ in edges:
        neighbours.setdefault(u, []).append(v)
        neighbours.setdefault(v, []).append(u)
    start = int("0" not in neighbours)
    reached, queue = {str(start)}, [str(start)]
    for vertex in queue:
        new = set(neighbours.get(vertex, [])) - reached
        reached |= new
        queue += new
    return all(map(integers, edges)) and reached == set(map(str, range(start, start + len(edges) + 1)))


def descriptions(lines: list[Line], start: int) -> Iterator[list[Statement]]:
    """Yield lists of statements that read the first lines from `start`, the shortest lists first."""
    beam: list[tuple[int, Known, list[Statement]]] = [(start, {}, [])]
    for number in range(MOST_STATEMENTS):
        longer = [
            (at + len(block), known | statement.learn(number, block), [*so_far, statement])
            for at, known, so_far in beam
            if at < len(lines)
            for statement, block in _next_statements(lines, at, known)
        ]
        yield from (statements for _, _, statements in longer)
        # Those that explain the most lines for their length go on.
        beam = sorted(longer, key=lambda state: sum(each.cost for each in state[2]) - state[0])[:_BEAM]


def _next_statements(lines: list[Line], at: int, known: Known) -> Iterator[tuple[Statement, list[Line]]]:
    names = list(known)[:MOST_COLUMNS] + list(known)[MOST_COLUMNS:][-2:]
    counts = [_Count(name, less) for less in (0, 1) for name in names if known[name] > less]
    width = len(lines[at])
    for rows in (*sorted(counts, key=lambda count: -count.value(known)), None):
        shapes = [Statement(shape, rows, count) for shape in ("string", "list") for count in counts]
        if rows and rows.less and width in (2, 3):
            shapes.append(Statement("tree", rows, columns=width))
        shapes += [Statement("values", rows, columns=width), Statement("counted", rows)]
        for statement in (*shapes, *([Statement("typed", rows)] if rows else [])):
            if (block := statement.lines(lines, at, known)) and (statement.shape != "typed" or _kinds(block)):
                yield statement, block


def _kinds(rows: list[Line]) -> dict[str, list[Line]]:
    """Group queries by their first word, if that decides their length and lengths differ."""
    groups: dict[str, list[Line]] = {}
    for row in rows:
        groups.setdefault(row[0], []).append(row[1:])
    uniform = all(len(set(map(len, group))) == 1 for group in groups.values())
    return groups if uniform and len(groups) <= 6 and len(set(map(len, rows))) > 1 else {}


def read_with(statements: list[Statement], lines: list[Line], at: int, cases: int) -> Seen | None:
    seen: Seen = [[] for _ in statements]
    for _ in range(cases):
        known: Known = {}
        for number, statement in enumerate(statements):
            needed = [count.name for count in (statement.rows, statement.length) if count]
            block = statement.lines(lines, at, known) if all(name in known for name in needed) else None
            if block is None:
                return None
            seen[number].append((block, known))
            known = known | statement.learn(number, block)
            at += len(block)
    return seen if at == len(lines) else None
