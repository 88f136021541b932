"""A way to the Docker engine that one test can cut, while the others keep theirs."""

import asyncio
import contextlib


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
