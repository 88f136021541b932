import contextlib
from collections.abc import Iterator

import discord

from bot.discord_bot.markup import fit, markup
from bot.discord_bot.thread import UPLOAD_BYTES, files_of, message_name, view_of
from bot.outbox import Undeliverable, number_in
from bot.reply import Reply


@contextlib.contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except (discord.Forbidden, discord.NotFound) as error:
        raise Undeliverable(error.text) from None


class DiscordOutbox:
    platform = "discord"

    def __init__(self, client: discord.Client) -> None:
        self._client = client

    async def post(self, chat: str, channel: str, reply: Reply) -> list[str]:
        return [await self._send(self._client.get_partial_messageable(number_in(chat)), reply)]

    async def tell(self, user: str, reply: Reply) -> list[str]:
        with _reaching():
            private_chat = await self._client.create_dm(discord.Object(number_in(user)))
        return [await self._send(private_chat, reply)]

    async def display(self, chat: str, channel: str, reply: Reply, over: str | None) -> str:
        place, shown = self._client.get_partial_messageable(number_in(chat)), fit(reply, UPLOAD_BYTES)
        if over:
            with _reaching(), contextlib.suppress(discord.NotFound):
                edit = place.get_partial_message(number_in(over)).edit
                try:
                    await edit(content=markup(shown), attachments=files_of(shown), view=view_of(shown))
                except discord.Forbidden:  # it may not attach files
                    await edit(content=markup(shown), attachments=[], view=view_of(shown))
                return over
        return await self._send(place, reply)

    async def _send(self, place: discord.abc.Messageable, reply: Reply) -> str:
        shown = fit(reply, UPLOAD_BYTES)
        with _reaching():
            try:
                sent = await place.send(markup(shown), files=files_of(shown), view=view_of(shown))
            except discord.HTTPException as error:
                if not shown.files or error.status not in (403, 413):
                    raise
                return await self._send(place, reply.without_files("Discord refused them"))
        return message_name(sent.id)
