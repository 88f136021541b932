import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.judge.tokens import same_tokens, tokens


@given(st.text(" \n\tab1", min_size=1, max_size=9))
def test_tokens_do_not_depend_on_where_chunks_end(pattern):
    text = pattern * (300_000 // len(pattern))
    assert list(tokens(text)) == text.split()


@pytest.mark.parametrize(
    ("output", "answer", "tolerance", "same"),
    [
        ("1  2\r\n\n", "1\n2", None, True),
        ("1 2", "1 2 3", None, False),
        ("1 2 3", "1 2", 1e-6, False),
        ("1.0", "1", None, False),
        ("0.100001", "0.1", 1e-6, True),
        ("0.100002", "0.1", 1e-6, False),
        ("1.000001e9", "1000000000", 1e-6, True),
        ("-0.0", "0", 1e-6, True),
        ("nan", "1", 1e-6, False),
        ("1", "1e999", 1e-6, False),
        ("yes", "YES", 1e-6, False),
    ],
)
def test_comparison(output, answer, tolerance, same):
    assert same_tokens(output, answer, tolerance=tolerance) is same
