"""Telegram: `/stress LINK` as a file's caption or a reply to one. In a private chat the command is optional."""

import asyncio
import contextlib
import html
import logging
import re
import warnings
from collections.abc import AsyncIterator, Awaitable, Callable
from datetime import timedelta
from functools import partial
from typing import Any, TypeVar

import telegram
from telegram.constants import ChatMemberStatus, ChatType, FileSizeLimit, MessageLimit, ParseMode
from telegram.error import BadRequest, InvalidToken, RetryAfter, TelegramError
from telegram.ext import ApplicationBuilder, ContextTypes, Defaults, MessageHandler, filters
from telegram.warnings import PTBDeprecationWarning

from bot.conversation import Conversation, introduction
from bot.messages import Message
from bot.pieces import Upload
from bot.reply import Reply
from engine import Refusal, Settings

T = TypeVar("T")

log = logging.getLogger(__name__)

_COMMAND = re.compile(r"/(\w+)(?:@(\w+))?(?:\s+|$)")
_COMMANDS = {
    "stress": "Find the smallest input that breaks a solution",
    "cancel": "Stop your running or queued job",
    "kit": "For moderators: kits, and what links stand for",
    "help": "How to use this bot",
}
_INTRODUCTION = introduction("Send your solution file with the caption /stress LINK, or reply to a file with that.")
# An album, or a long paste that the app has split, arrives as several messages with no end mark.
_GATHER_SECONDS = 0.8
_SPLIT_CHARACTERS = 3500


def _markup(reply: Reply) -> str:
    escape = partial(html.escape, quote=False)
    lines = [f"<b>{escape(reply.headline)}</b>"] if reply.headline else []
    # As code, or a name such as sol.py would become a link, and @name in a title a mention.
    lines += [f"<code>{escape(reply.subject)}</code>"] if reply.subject else []
    for title, text in reply.blocks:
        lines.append(f"<b>{title}</b>\n" * bool(title) + f"<pre>{escape(text)}</pre>")
    return "\n".join([*lines, *(escape(note).replace("@", "@\u200b") for note in reply.notes)])


def render(reply: Reply) -> str:
    return reply.render(_markup, lambda text: len(text.encode("utf-16-le")) <= 2 * MessageLimit.MAX_TEXT_LENGTH)


async def _patiently(send: Callable[[], Awaitable[T]]) -> T:
    for _ in range(3):
        try:
            return await send()
        except RetryAfter as flood:
            with warnings.catch_warnings(action="ignore", category=PTBDeprecationWarning):
                wait = flood.retry_after
            await asyncio.sleep(wait.total_seconds() if isinstance(wait, timedelta) else wait)
    return await send()


class _Thread:
    def __init__(self, source: telegram.Message) -> None:
        self._source = source
        self._sent: telegram.Message | None = None
        private = source.chat.type == ChatType.PRIVATE
        self.progress_seconds = 2.0 if private else 5.0
        self.follow_up = "here" if private else "as a reply to this message"

    async def show(self, reply: Reply) -> None:
        if self._sent is None:
            self._sent = await _patiently(partial(self._source.reply_text, render(reply), do_quote=True))
            return
        try:
            await self._sent.edit_text(render(reply))
        except BadRequest as error:
            if "not modified" not in error.message:
                raise

    async def finish(self, reply: Reply) -> None:
        reply = reply.within_upload(FileSizeLimit.FILESIZE_UPLOAD)
        try:
            await _patiently(partial(self.show, reply))
        except BadRequest:  # the message was deleted
            self._sent = None
            await self.show(reply)
        assert self._sent
        try:
            for name, content in reply.files:
                await _patiently(partial(self._sent.reply_document, content, filename=name, do_quote=True))
        except TelegramError:
            await _patiently(partial(self.show, reply.without_files("Telegram refused the file")))


def _upload(document: telegram.Document | telegram.PhotoSize, name: str) -> Upload:
    async def read() -> bytes:
        try:
            return bytes(await (await document.get_file()).download_as_bytearray())
        except TelegramError:
            raise Refusal(f"Telegram would not give me {name}. Send it again.") from None

    return Upload(name, document.file_size or 0, read)


def _uploads(messages: list[telegram.Message]) -> list[Upload]:
    documents = [_upload(each.document, each.document.file_name or "the file") for each in messages if each.document]
    return documents + [_upload(each.photo[-1], "photo.jpg") for each in messages if each.photo]


def _text(message: telegram.Message) -> str:
    hidden_links = [entity.url for entity in (*message.entities, *message.caption_entities) if entity.url]
    text = message.text or message.caption or ""
    is_short = len(text) < 200
    # Apps turn a code block into an entity and drop its fences.
    kinds: list[str | None] = [telegram.MessageEntity.PRE, telegram.MessageEntity.CODE]
    for entity, code in (message.parse_entities(kinds) | message.parse_caption_entities(kinds)).items():
        if entity.type == telegram.MessageEntity.PRE or "\n" in code:
            text = text.replace(code, f"\n```{entity.language or ''}\n{code}\n```\n", 1)
    return " ".join([text, *hidden_links]) if is_short or "```" in text else text


async def _status(bot: telegram.Bot, chat: int, user: int) -> str | None:
    """The user's standing in the chat, or None if they are not in it."""
    try:
        member = await bot.get_chat_member(chat, user)
    except TelegramError:
        return None
    gone = member.status in (ChatMemberStatus.LEFT, ChatMemberStatus.BANNED) or not getattr(member, "is_member", True)
    return None if gone else member.status


async def _is_moderator(message: telegram.Message, bot: telegram.Bot) -> bool:
    assert message.from_user
    if message.chat.type == ChatType.PRIVATE or message.sender_chat == message.chat:  # or an anonymous administrator
        return True
    status = await _status(bot, message.chat_id, message.from_user.id)
    return status in (ChatMemberStatus.OWNER, ChatMemberStatus.ADMINISTRATOR)


class TelegramBot:
    def __init__(self, conversation: Conversation) -> None:
        self._conversation = conversation
        self._gathering: dict[tuple[str, str], list[telegram.Message]] = {}

    async def on_message(self, update: telegram.Update, context: ContextTypes.DEFAULT_TYPE) -> None:
        message = update.message
        if message is None or message.from_user is None:
            return
        key = f"telegram:{message.from_user.id}", str(message.chat_id)
        if key in self._gathering:
            self._gathering[key].append(message)
            return
        messages = [message]
        if message.media_group_id or len(message.text or "") > _SPLIT_CHARACTERS:
            self._gathering[key] = messages
            await asyncio.sleep(_GATHER_SECONDS)
            del self._gathering[key]
        await self._route(key, sorted(messages, key=lambda each: each.id), context.bot)

    async def _route(self, key: tuple[str, str], messages: list[telegram.Message], bot: telegram.Bot) -> None:
        first = messages[0]
        text = "\n".join(filter(None, map(_text, messages)))
        command = None
        if found := _COMMAND.match(text):
            if found[2] and found[2].lower() != bot.username.lower():
                return
            command, text = found[1].lower(), text[found.end() :]
        replied = first.reply_to_message
        to_bot = replied is not None and replied.from_user is not None and replied.from_user.id == bot.id
        addressed = first.chat.type == ChatType.PRIVATE or (to_bot and self._conversation.expects(*key))
        thread = _Thread(first)
        if command == "cancel":
            await thread.finish(self._conversation.cancel(*key))
        elif command in ("start", "help"):
            await thread.finish(_INTRODUCTION)
        elif command in ("stress", "kit") or addressed:
            # In a forum topic, every message is a reply to the one that opened the topic.
            quotes = replied and not to_bot and not replied.forum_topic_created
            quoted = Message(*key, _text(replied), _uploads([replied])) if replied and quotes else None
            group = None if first.chat.type == ChatType.PRIVATE else f"telegram:group:{first.chat_id}"

            async def belongs_to(group: str) -> bool:
                return await _status(bot, int(group.rpartition(":")[2]), first.chat_id) is not None

            message = Message(*key, text, _uploads(messages), quoted=quoted, group=group, belongs_to=belongs_to)
            if command == "kit":
                await self._conversation.moderate(message, thread, await _is_moderator(first, bot))
            else:
                await self._conversation.handle(message, thread, None if command == "stress" else _INTRODUCTION)


async def _log_error(_: object, context: ContextTypes.DEFAULT_TYPE) -> None:
    expected = isinstance(context.error, TelegramError)
    log.warning("Telegram: %s", context.error, exc_info=None if expected else context.error)


@contextlib.asynccontextmanager
async def connected(settings: Settings, conversation: Conversation) -> AsyncIterator["asyncio.Future[Any]"]:
    """Run the bot while the block runs. Polling retries by itself, so the future never ends."""
    assert settings.telegram_token
    root = settings.telegram_api_url.rstrip("/")
    defaults = Defaults(
        parse_mode=ParseMode.HTML,
        link_preview_options=telegram.LinkPreviewOptions(is_disabled=True),
        allow_sending_without_reply=True,
    )
    application = (
        ApplicationBuilder()
        .token(settings.telegram_token.get_secret_value())
        .base_url(f"{root}/bot")
        .base_file_url(f"{root}/file/bot")
        .defaults(defaults)
        .concurrent_updates(True)
        .read_timeout(30)
        .media_write_timeout(120)
        .build()
    )
    wanted = filters.UpdateType.MESSAGE & (filters.TEXT | filters.Document.ALL | filters.PHOTO)
    application.add_handler(MessageHandler(wanted, TelegramBot(conversation).on_message))
    application.add_error_handler(_log_error)
    assert application.updater
    async with contextlib.AsyncExitStack() as stack:
        try:
            stack.push_async_callback(application.bot.shutdown)
            await stack.enter_async_context(application)
            await application.bot.set_my_commands(list(_COMMANDS.items()))
            await application.updater.start_polling(allowed_updates=[telegram.Update.MESSAGE])
        except InvalidToken:
            raise Refusal("Telegram rejected the token. Check STRESSBOT_TELEGRAM_TOKEN.") from None
        except TelegramError as error:
            raise Refusal(f"Telegram could not be reached ({error}). Check this host's network.") from None
        await application.start()
        stack.push_async_callback(application.stop)
        stack.push_async_callback(application.updater.stop)
        log.info("Telegram: signed in. Chat with it at %s", application.bot.link)
        yield asyncio.get_running_loop().create_future()
