"""The bot's answer to a Discord interaction or message."""

import io
from typing import Any

import discord

from bot.discord_bot.markup import fit, markup
from bot.progress import RECEIVED
from bot.reply import Reply, notice
from engine import Refusal

BUTTON_PREFIX = "stressbot "

UPLOAD_BYTES = 10 << 20


def message_name(number: int) -> str:
    return f"discord:{number}"


def view_of(reply: Reply) -> discord.ui.View:
    """It is stopped, so that the library keeps nothing for it. Presses are read from the buttons' ids."""
    view = discord.ui.View(timeout=None)
    for label, action in reply.buttons:
        view.add_item(discord.ui.Button(label=label, custom_id=BUTTON_PREFIX + action))
    view.stop()
    return view


def files_of(reply: Reply) -> list[discord.File]:
    return [discord.File(io.BytesIO(file.content), file.name, spoiler=file.spoiler) for file in reply.files]


class DiscordThread:
    def __init__(self, source: discord.Interaction | discord.Message) -> None:
        self._source = source
        self._sent: discord.Message | None = None
        self.sent: list[str] = []
        if isinstance(source, discord.Interaction):
            self._sender, self._in_server = source.user, source.guild_id is not None
            self._ephemeral = source.message is not None and source.message.flags.ephemeral
            self._upload_bytes, self.chat = source.filesize_limit, f"discord:{source.channel_id}"
        else:
            self._sender, self._in_server, self._ephemeral = source.author, source.guild is not None, False
            self._upload_bytes, self.chat = UPLOAD_BYTES, f"discord:{source.channel.id}"
        self.is_private = self._ephemeral or not self._in_server
        # Each interaction's edits have a limit of their own.
        self.pace = str(source.id) if isinstance(source, discord.Interaction) else self.chat, 2.0

    @property
    def follow_up(self) -> str:
        return "with /stress" if self._in_server else "here"

    @property
    def retry(self) -> str:
        return "with /retry" if self._ephemeral else "as a reply to this message"

    async def hide(self, insist: bool) -> None:
        if self.is_private:
            return
        if isinstance(self._source, discord.Interaction):
            self.is_private = self._ephemeral = True
        elif insist:
            try:
                sent = await self._sender.send(RECEIVED)
            except discord.HTTPException:
                raise Refusal("I cannot send you a private message. Use /retry or /stress instead.") from None
            self._remember(sent)
            self.is_private, self._in_server, self.chat = True, False, f"discord:{sent.channel.id}"

    async def aside(self, text: str) -> None:
        self._ephemeral = True
        await self.show(notice(text))

    async def show(self, reply: Reply) -> None:
        source, shown = self._source, fit(reply, self._upload_bytes)
        parts: dict[str, Any] = {"content": markup(shown), "view": view_of(shown)}
        if self._sent:
            await self._sent.edit(attachments=files_of(shown), **parts)
        elif isinstance(source, discord.Message):
            reference = source.to_reference(fail_if_not_exists=False)
            self._remember(await source.channel.send(files=files_of(shown), reference=reference, **parts))
        elif source.response.is_done():
            await source.edit_original_response(attachments=files_of(shown), **parts)
        else:
            response = await source.response.send_message(files=files_of(shown), ephemeral=self._ephemeral, **parts)
            self.sent += [message_name(response.message_id)] if response.message_id else []

    async def finish(self, reply: Reply) -> None:
        try:
            await self._deliver(reply)
        except discord.HTTPException:
            if not fit(reply).files:
                raise
            await self._deliver(reply.without_files("Discord refused them"))

    async def _deliver(self, reply: Reply) -> None:
        try:
            await self.show(reply)
        except discord.HTTPException as error:
            # The message was deleted, or the interaction's 15 minutes are over.
            if error.status not in (401, 404):
                raise
            await self._send_anew(fit(reply, min(self._upload_bytes, UPLOAD_BYTES)))

    async def _send_anew(self, shown: Reply) -> None:
        """A private answer stays private. In a channel, the sender is told by a mention."""
        channel = self._source.channel
        parts: dict[str, Any] = {"files": files_of(shown), "view": view_of(shown)}
        if self.is_private or not isinstance(channel, discord.abc.Messageable):
            self._remember(await self._sender.send(markup(shown), **parts))
        else:
            text = f"{self._sender.mention}\n{markup(shown)}"
            only_sender = discord.AllowedMentions(everyone=False, roles=False, users=[self._sender])
            self._remember(await channel.send(text, allowed_mentions=only_sender, **parts))

    def _remember(self, sent: discord.Message) -> None:
        self._sent = sent
        self.sent.append(message_name(sent.id))
