import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from engine.core.result import Graph
from engine.evidence.graph_picture import draw_graphs, layout
from tests.fakes.boxes import own
from tests.helpers import kit, result_of

PARENTS = "def read(r):\n    n = r.int(3, 9); r.eol()\n    for v in range(1, n): r.int(1, v)\n    r.eol()\n"
WEIGHTED = "def read(r):\n    r.int(3, 3); r.eol()\n    r.graph(3, 1, directed=True, weights=(7, 9), start=0)\n"


@pytest.mark.parametrize(
    ("form", "statement", "edges"),
    [
        (PARENTS, "A rooted tree.", [[(1, 2), (1, 3)]]),
        (PARENTS, "An inversion table.", []),
        (WEIGHTED, "Roads.", [[(0, 1, 7)]]),
    ],
)
async def test_only_what_the_format_shows_to_be_a_graph_is_drawn(fake_boxes, engine, form, statement, edges):
    made = kit(own(form), own("print(1)"))
    result = await result_of(engine, own("print(0)"), given=made, statement=f"Title\n\n{statement}")
    assert [graph.edges for graph in result.graphs] == edges and result.input


@st.composite
def graphs(draw):
    vertex = st.integers(1, draw(st.integers(1, 24)))
    edges = draw(st.lists(st.tuples(vertex, vertex, st.integers(-(10**18), 10**18)), max_size=40))
    vertices = max((max(edge[:2]) for edge in edges), default=1)
    return Graph(first=1, vertices=vertices, directed=draw(st.booleans()), edges=edges)


@settings(max_examples=15)
@given(graphs())
def test_no_vertex_hides_another_and_telegram_takes_the_picture(graph):
    places = list(layout(graph).values())
    assert len(places) == graph.vertices
    assert all(abs(one - other) > 0.9 for at, one in enumerate(places) for other in places[:at])
    width, height = Image.open(io.BytesIO(draw_graphs([graph]))).size
    assert width + height <= 10_000 and max(width, height) <= 20 * min(width, height)
