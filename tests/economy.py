"""What keeps the suite short. `--thorough` runs every variant of every test."""

from itertools import groupby

import certifi
import pytest


def pytest_addoption(parser):
    parser.addoption("--thorough", action="store_true", help="run every variant of every test")


def pytest_collection_modifyitems(config, items):
    """Successive tests keep different variants, so two tests over one table with `one_in(2)` meet every row."""
    if config.option.thorough:
        return
    left_out = []
    for turn, (_, variants) in enumerate(groupby(items, lambda item: item.function)):
        for at, item in enumerate(variants := list(variants)):
            sampled = item.get_closest_marker("one_in")
            if item.get_closest_marker("thorough") or (sampled and (at + turn) % min(*sampled.args, len(variants))):
                left_out.append(item)
    config.hook.pytest_deselected(items=left_out)
    items[:] = [item for item in items if item not in left_out]


@pytest.fixture(autouse=True)
def marked_effort(request, isolated):
    if request.node.get_closest_marker("full_effort"):
        request.getfixturevalue("full_effort")


@pytest.fixture(scope="session")
def one_authority(tmp_path_factory):
    path = tmp_path_factory.mktemp("tls") / "authority.pem"
    path.write_text("".join(certifi.contents().partition("-----END CERTIFICATE-----\n")[:2]))
    return path


@pytest.fixture(autouse=True)
def quick_clients(monkeypatch, one_authority):
    """Each HTTP client loads every certificate authority, which is slow, and the loopback servers need none."""
    monkeypatch.setenv("SSL_CERT_FILE", str(one_authority))
