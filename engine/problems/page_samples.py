"""Find the samples in a page that has no fixed place for them: labelled blocks, or a table."""

import re

from bs4 import Tag
from bs4.element import NavigableString, PreformattedString

from engine.problems.markup import is_inside, preformatted
from engine.problems.pasted import EXAMPLES, INPUT, OUTPUT
from engine.problems.problem import Sample


def take_samples(root: Tag) -> list[Sample]:
    """Remove them from a simplified element. What explains a sample stays, under its number."""
    return _from_tables(root) or _from_labels(root)


def _from_tables(root: Tag) -> list[Sample]:
    samples = []
    for table in root.find_all("table"):
        if table.find("table"):
            continue
        rows = [row.find_all(["th", "td"]) for row in table.find_all("tr")]
        heads = [cell.get_text().strip() for cell in rows[0]] if rows else []
        if len(heads) == 2 and INPUT.fullmatch(heads[0]) and OUTPUT.fullmatch(heads[1]):
            for cells in rows[1:]:
                if len(cells) == 2 and not INPUT.fullmatch(cells[0].get_text().strip()):
                    given, wanted = (preformatted(cell.find("pre") or cell) for cell in cells)
                    samples.append(Sample(input=given, output=wanted))
            table.extract()
    return samples


def _from_labels(root: Tag) -> list[Sample]:
    samples = []
    label: NavigableString | None = None
    pending: tuple[NavigableString, Tag] | None = None
    in_examples = False
    for node in list(root.descendants):
        if isinstance(node, NavigableString) and not isinstance(node, PreformattedString):
            if node.strip() not in ("", "Copy") and is_inside(node, root) and not node.find_parent(["pre", "code"]):
                label = node
                in_examples |= EXAMPLES.fullmatch(node.strip()) is not None
        elif isinstance(node, Tag) and node.name in ("pre", "code") and label is not None:
            # A bare "Input" above a block is the format's section, unless it comes under "Examples".
            if INPUT.fullmatch(label.strip()) and (in_examples or re.search(r"\d|ample|例", label)):
                pending = label, node
            elif pending and OUTPUT.fullmatch(label.strip()):
                samples.append(Sample(input=preformatted(pending[1]), output=preformatted(node)))
                for part in (*pending, node):
                    part.extract()
                label.replace_with(f"(Sample {len(samples)})")
                pending = None
            label = None
    return samples
