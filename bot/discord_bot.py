"""Discord: `/stress`, `/statement`, `/cancel`, `/kit`, and direct messages. It needs no privileged intent."""

import asyncio
import io
import logging
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from typing import Any

import aiohttp
import discord
import yarl
from discord import app_commands

from bot.conversation import Conversation, introduction
from bot.messages import Message
from bot.moderation import ACTIONS
from bot.pieces import Upload
from bot.reply import Reply
from engine import Refusal, Settings
from engine.concurrency import stop
from engine.programs import LANGUAGE_NAMES

log = logging.getLogger(__name__)

_MESSAGE_CHARACTERS = 2000
_UPLOAD_BYTES = 10 << 20
_PERMISSIONS = discord.Permissions(view_channel=True, send_messages=True, attach_files=True)
_SPECIAL = re.compile(r"(?P<url>https://[\w./?=&%-]*[\w/])|[\\*_~|`\[<@:]|^[ \t]*[#>+-]", re.MULTILINE)


def _escape(text: str) -> str:
    # Angle brackets keep a link from growing a preview.
    return _SPECIAL.sub(lambda found: f"<{found[0]}>" if found["url"] else f"{found[0][:-1]}\\{found[0][-1]}", text)


def _markup(reply: Reply) -> str:
    lines = [f"**{_escape(reply.headline)}**"] if reply.headline else []
    lines += [_escape(reply.subject)] if reply.subject else []
    for title, text in reply.blocks:
        fenced = text.replace("`", "`\u200b")  # so that nothing inside can close the fence
        lines.append(f"**{title}**\n```\n{fenced}\n```" if title else f"```\n{fenced}\n```")
    return "\n".join([*lines, *map(_escape, reply.notes)])


def render(reply: Reply) -> str:
    return reply.render(_markup, lambda text: len(text.encode("utf-16-le")) <= 2 * _MESSAGE_CHARACTERS)


def _files(reply: Reply) -> list[discord.File]:
    return [discord.File(io.BytesIO(file.content), file.name) for file in reply.files]


class _Thread:
    progress_seconds = 2.0

    def __init__(self, source: discord.Interaction | discord.Message, private: bool = False) -> None:
        self._source, self._private = source, private
        self._sent: discord.Message | None = None
        is_command = isinstance(source, discord.Interaction)
        self.follow_up = "with /statement" if is_command else "here"

    async def show(self, reply: Reply) -> None:
        source, content = self._source, render(reply)
        if self._sent:
            await self._sent.edit(content=content, attachments=_files(reply))
        elif isinstance(source, discord.Message):
            reference = source.to_reference(fail_if_not_exists=False)
            self._sent = await source.channel.send(content, files=_files(reply), reference=reference)
        elif source.response.is_done():
            await source.edit_original_response(content=content, attachments=_files(reply))
        else:
            await source.response.send_message(content, ephemeral=self._private)

    async def finish(self, reply: Reply) -> None:
        source = self._source
        reply = reply.within_upload(source.filesize_limit if isinstance(source, discord.Interaction) else _UPLOAD_BYTES)
        try:
            await self._deliver(reply)
        except discord.HTTPException:
            if not reply.files:
                raise
            await self._deliver(reply.without_files("Discord refused the file"))

    async def _deliver(self, reply: Reply) -> None:
        try:
            await self.show(reply)
        except discord.HTTPException as error:
            # The message was deleted, or the interaction's 15 minutes are over.
            if (
                self._private
                or error.status not in (401, 404)
                or not isinstance(self._source.channel, discord.abc.Messageable)
            ):
                raise
            await self._source.channel.send(render(reply), files=_files(reply))


def _upload(attachment: discord.Attachment, is_solution: bool = False) -> Upload:
    async def read() -> bytes:
        try:
            return await attachment.read()
        except (discord.HTTPException, aiohttp.ClientError):
            raise Refusal(f"Discord would not give me {attachment.filename}. Send it again.") from None

    return Upload(attachment.filename, attachment.size, read, is_solution)


class DiscordBot(discord.Client):
    def __init__(self, conversation: Conversation) -> None:
        intents = discord.Intents(guilds=True, dm_messages=True)
        super().__init__(intents=intents, allowed_mentions=discord.AllowedMentions.none(), max_messages=None)
        self._conversation = conversation
        self._tree = tree = app_commands.CommandTree(self)

        @tree.command(description="Find the smallest input that breaks your solution")
        @app_commands.describe(
            problem="The problem's link",
            solution="Your source file",
            statement="The saved page, a PDF, a screenshot or a text file, if the link cannot be read",
            language="How to run the file; remembered for next time",
        )
        @app_commands.choices(language=[app_commands.Choice(name=name, value=name) for name in LANGUAGE_NAMES])
        async def stress(
            interaction: discord.Interaction,
            problem: str,
            solution: discord.Attachment,
            statement: discord.Attachment | None = None,
            language: str | None = None,
        ) -> None:
            uploads = [_upload(solution, is_solution=True), *([_upload(statement)] if statement else [])]
            await conversation.handle(self._command(interaction, problem, uploads, language), _Thread(interaction))

        @tree.command(description="Send the statement that I asked for")
        @app_commands.describe(
            file="The saved page, a PDF, a screenshot or a text file",
            more="A second screenshot, or Competitive Companion's JSON",
            index="The problem's letter, if the file holds a whole contest",
        )
        async def statement(
            interaction: discord.Interaction,
            file: discord.Attachment,
            more: discord.Attachment | None = None,
            index: str | None = None,
        ) -> None:
            uploads = [_upload(each) for each in (file, more) if each]
            message = self._command(interaction, f"index={index}" if index else "", uploads)
            await conversation.handle(message, _Thread(interaction))

        @tree.command(description="View, replace, drop or prepare kits, or say what a link stands for")
        @app_commands.default_permissions(manage_guild=True)
        @app_commands.describe(
            action="What to do",
            problem="The problem's link; several for prepare",
            file="A statement, or a model's answer",
            second_file="The other answer",
            third_file="The statement, if the link cannot be read",
        )
        @app_commands.choices(
            action=[app_commands.Choice(name=f"{name}: {what}", value=name) for name, what in ACTIONS.items()]
        )
        async def kit(
            interaction: discord.Interaction,
            action: str,
            problem: str = "",
            file: discord.Attachment | None = None,
            second_file: discord.Attachment | None = None,
            third_file: discord.Attachment | None = None,
        ) -> None:
            uploads = [_upload(each) for each in (file, second_file, third_file) if each]
            message = self._command(interaction, f"{action} {problem}", uploads)
            # A server can open the command to other roles, so the permission is checked here too.
            await conversation.moderate(
                message, _Thread(interaction, private=True), interaction.permissions.manage_guild
            )

        @tree.command(description="Stop your running or queued job")
        async def cancel(interaction: discord.Interaction) -> None:
            reply = conversation.cancel(_name(interaction.user), str(interaction.channel_id))
            await interaction.response.send_message(render(reply), ephemeral=True)

    def _command(
        self, interaction: discord.Interaction, text: str, uploads: list[Upload], language: str | None = None
    ) -> Message:
        user, group = interaction.user, f"discord:group:{interaction.guild_id}" if interaction.guild_id else None
        belongs_to = partial(self._is_member, user.id)
        return Message(_name(user), str(interaction.channel_id), text, uploads, language, None, group, belongs_to)

    async def _is_member(self, user: int, group: str) -> bool:
        try:
            await self.http.get_member(int(group.rpartition(":")[2]), user)
        except discord.HTTPException:
            return False
        return True

    async def setup_hook(self) -> None:
        await self._tree.sync()
        assert self.application_id
        invite = discord.utils.oauth_url(self.application_id, permissions=_PERMISSIONS)
        log.info("Discord: signed in as %s. Invite it with %s", self.user, invite)

    async def on_message(self, message: discord.Message) -> None:
        if message.author.bot or message.guild or message.is_system():
            return
        user, chat, thread = _name(message.author), str(message.channel.id), _Thread(message)
        found = re.match(r"\s*/(stress|statement|cancel|kit)\b", message.content, re.IGNORECASE)
        command, text = (found[1].lower(), message.content[found.end() :]) if found else ("", message.content)
        uploads = list(map(_upload, message.attachments))
        sent = Message(user, chat, text, uploads, belongs_to=partial(self._is_member, message.author.id))
        if command == "cancel":
            await thread.finish(self._conversation.cancel(user, chat))
        elif command == "kit":
            await self._conversation.moderate(sent, thread, is_moderator=True)
        else:
            await self._conversation.handle(sent, thread, _INTRODUCTION)


_INTRODUCTION = introduction("Send me a problem link and your solution file here, or use /stress in a server.")


def _name(user: discord.abc.Snowflake) -> str:
    return f"discord:{user.id}"


@asynccontextmanager
async def connected(settings: Settings, conversation: Conversation) -> AsyncIterator["asyncio.Future[Any]"]:
    """Run the bot while the block runs. The future ends if the connection is lost for good."""
    assert settings.discord_token
    # discord.py keeps both addresses in class attributes.
    if settings.discord_api_url:
        discord.http.Route.BASE = settings.discord_api_url.rstrip("/")
    if settings.discord_gateway_url:
        discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(settings.discord_gateway_url)
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
    async with DiscordBot(conversation) as bot:
        try:
            await bot.login(settings.discord_token.get_secret_value())
        except discord.LoginFailure:
            raise Refusal("Discord rejected the token. Check STRESSBOT_DISCORD_TOKEN.") from None
        except (discord.HTTPException, aiohttp.ClientError, OSError) as error:
            raise Refusal(f"Discord could not be reached ({error}). Check this host's network.") from None
        listening = asyncio.create_task(bot.connect())
        try:
            yield listening
        finally:
            await stop(listening)
