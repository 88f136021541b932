"""The Docker engine goes away and comes back. The test cuts a relay of its own, so other tests keep their engine."""

import asyncio
import contextlib
import os
import tempfile
from pathlib import Path

import pytest

from engine import Engine, Settings
from tests.helpers import ABS_SUM, kit, request, result_of

SLOW_ABS_SUM = "import time; time.sleep(0.05)\n" + ABS_SUM


class Relay:
    def __init__(self, path, target):
        self._path, self._target, self._streams = path, target, []

    async def start(self):
        self._server = await asyncio.start_unix_server(self._connect, self._path)

    def cut(self):
        self._server.close()
        for stream in self._streams:
            stream.transport.abort()

    async def _connect(self, reader, writer):
        their_reader, their_writer = await asyncio.open_unix_connection(self._target)
        self._streams += [writer, their_writer]
        await asyncio.gather(self._copy(reader, their_writer), self._copy(their_reader, writer))

    async def _copy(self, reader, writer):
        with contextlib.suppress(OSError), contextlib.closing(writer):
            while data := await reader.read(1 << 16):
                writer.write(data)


@pytest.fixture
async def relay(docker_backend, monkeypatch):
    target = os.environ.get("DOCKER_HOST", "unix:///var/run/docker.sock")
    if not target.startswith("unix://"):
        pytest.skip("needs Docker on a Unix socket")
    with tempfile.TemporaryDirectory() as folder:
        relay = Relay(Path(folder, "relay"), target.removeprefix("unix://"))
        await relay.start()
        monkeypatch.setenv("DOCKER_HOST", f"unix://{folder}/relay")
        yield relay
        relay.cut()


async def test_a_job_outlasts_a_restart_and_a_longer_outage_is_refunded(relay, monkeypatch):
    async with Engine(Settings()) as engine:
        (await engine.sandbox()).keep_ready(3)
        job = await engine.submit(request(SLOW_ABS_SUM, kit()), "ann")
        was_cut = False
        async for status in job.progress():
            if status == "Searching" and not was_cut:
                was_cut = True
                relay.cut()
            elif "come back" in status:
                await relay.start()
        assert (await job.result()).input == "1\n-1\n" and was_cut

        monkeypatch.setattr("engine.labour._REVIVAL_SECONDS", 1)
        relay.cut()
        assert "No Docker engine answers" in (await result_of(engine, ABS_SUM, "ann", given=kit())).message
        assert (await engine.quotas.allowance("ann", None)).left == 19
        await relay.start()
