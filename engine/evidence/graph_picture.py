"""Draw small graphs: a forest in levels, anything else on a circle."""

import cmath
import io
import math
from collections import defaultdict
from collections.abc import Sequence

from PIL import Image, ImageDraw, ImageFont

from engine.core.result import Graph

Places = dict[int, complex]

_SCALE = 3  # drawn larger and then reduced, for smooth lines
_RADIUS, _GAP, _MARGIN = 22 * _SCALE, 96 * _SCALE, 64 * _SCALE
_LARGEST = 1300 * _SCALE
_INK, _FILL, _WEIGHT = "#1f2937", "#dbeafe", "#b91c1c"


def draw_graphs(graphs: Sequence[Graph]) -> bytes:
    """Return a PNG with the graphs one below another."""
    panels = [_panel(graph) for graph in graphs]
    width = max(4 * _GAP, *(panel.width for panel in panels))
    picture = Image.new("RGB", (width, sum(panel.height for panel in panels)), "white")
    top = 0
    for panel in panels:
        picture.paste(panel, ((width - panel.width) // 2, top))
        if top:
            ImageDraw.Draw(picture).line([(0, top), (width, top)], "#9ca3af", _SCALE)
        top += panel.height
    buffer = io.BytesIO()
    picture.thumbnail((min(1600, width // 2), 4000))
    picture.save(buffer, "PNG")
    return buffer.getvalue()


def layout(graph: Graph) -> Places:
    """Where each vertex goes, in units of the gap between neighbours."""
    vertices = range(graph.first, graph.first + graph.vertices)
    neighbours: dict[int, set[int]] = {vertex: set() for vertex in vertices}
    for u, v, *_ in graph.edges:
        if u != v:
            neighbours[u].add(v)
            neighbours[v].add(u)
    places: Places = {}
    leaves = roots = 0

    def place(vertex: int, depth: int) -> float:
        nonlocal leaves
        places[vertex] = 0
        below = [place(child, depth + 1) for child in sorted(neighbours[vertex]) if child not in places]
        leaves += not below
        places[vertex] = complex((below[0] + below[-1]) / 2 if below else leaves, depth)
        return places[vertex].real

    for vertex in vertices:
        if vertex not in places:
            roots += 1
            place(vertex, 0)
    if sum(map(len, neighbours.values())) == 2 * (graph.vertices - roots):
        return places
    # In the order of the walk, so that most edges join neighbours on the circle.
    radius, turn = max(1.2, graph.vertices / 6), 2 * math.pi / graph.vertices
    return {vertex: radius * complex(math.sin(at * turn), -math.cos(at * turn)) for at, vertex in enumerate(places)}


def _panel(graph: Graph) -> Image.Image:
    labels: dict[tuple[int, int], list[str]] = defaultdict(list)
    for u, v, *weight in graph.edges:
        labels[(u, v) if graph.directed or u < v else (v, u)].append("".join(map(str, weight)))
    texts = {pair: ", ".join(each) if each[0] else f"x{len(each)}" * (len(each) > 1) for pair, each in labels.items()}
    texts = {pair: text if len(text) <= 20 else f"{text[:17]}..." for pair, text in texts.items()}
    room = max(map(len, texts.values()), default=0) * 11 * _SCALE  # for the longest label
    margin = complex(_MARGIN + room // 2, _MARGIN + _RADIUS // 2)
    units = layout(graph)
    corner = complex(min(each.real for each in units.values()), min(each.imag for each in units.values()))
    extent = max(max((unit - corner).real, (unit - corner).imag, 1) for unit in units.values())
    gap = min(_GAP + room // 2, _LARGEST / extent)
    places = {vertex: (unit - corner) * gap + margin for vertex, unit in units.items()}
    size = complex(max(each.real for each in places.values()), max(each.imag for each in places.values())) + margin
    image = Image.new("RGB", (int(size.real), int(size.imag)), "white")
    pen = ImageDraw.Draw(image)
    spots = {
        (u, v): _loop(pen, places[u], size / 2)
        if u == v
        else _edge(pen, places[u], places[v], graph.directed, (v, u) in texts)
        for u, v in texts
    }
    for vertex, centre in places.items():
        pen.circle(_xy(centre), _RADIUS, _FILL, _INK, 2 * _SCALE)
        pen.text(_xy(centre), str(vertex), _INK, ImageFont.load_default(22 * _SCALE), "mm")
    font = ImageFont.load_default(18 * _SCALE)
    for pair, spot in spots.items():
        pen.text(_xy(spot), texts[pair], _WEIGHT, font, "mm", stroke_width=4 * _SCALE, stroke_fill="white")
    return image


def _loop(pen: ImageDraw.ImageDraw, vertex: complex, middle: complex) -> complex:
    """Draw it on the side that faces away from the picture's middle, and return where its label goes."""
    outward = cmath.rect(_RADIUS, cmath.phase(vertex - middle))
    pen.circle(_xy(vertex + outward * 1.2), _RADIUS * 0.7, None, _INK, 2 * _SCALE)
    return vertex + outward * 2.1


def _edge(pen: ImageDraw.ImageDraw, start: complex, end: complex, directed: bool, both_ways: bool) -> complex:
    """Draw it, and return where its label goes."""
    along = (end - start) / abs(end - start)
    aside = along * 1j * _RADIUS * 0.45 * both_ways
    tip = end - along * _RADIUS * (0.9 if both_ways else 1) + aside
    pen.line([_xy(start + aside), _xy(tip)], _INK, 2 * _SCALE)
    if directed:
        pen.polygon([_xy(tip - along * _RADIUS * corner) for corner in (0, 0.65 + 0.28j, 0.65 - 0.28j)], _INK)
    # Off the middle, where the edges across a circle meet.
    return start + (end - start) * 0.3 + aside * 1.6


def _xy(point: complex) -> tuple[float, float]:
    return point.real, point.imag
