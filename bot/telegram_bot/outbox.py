import contextlib
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any

import telegram
from telegram.constants import FileSizeLimit, MessageLimit
from telegram.error import BadRequest, ChatMigrated, Forbidden, TelegramError

from bot.outbox import Undeliverable, number_in
from bot.reply import Reply
from bot.telegram_bot.markup import fit, keyboard, markup
from bot.telegram_bot.thread import attach, message_name, patiently


@contextlib.contextmanager
def _reaching() -> Iterator[None]:
    try:
        yield
    except (Forbidden, BadRequest, ChatMigrated) as error:
        raise Undeliverable(error.message) from None


def _place(chat: str, channel: str) -> dict[str, Any]:
    return {"chat_id": number_in(chat), "message_thread_id": int(channel) if channel.isdigit() else None}


class TelegramOutbox:
    platform = "telegram"

    def __init__(self, bot: telegram.Bot) -> None:
        self._bot = bot

    async def post(self, chat: str, channel: str, reply: Reply) -> list[str]:
        shown = fit(reply, FileSizeLimit.FILESIZE_UPLOAD)
        send = partial(
            self._bot.send_message, text=markup(shown), reply_markup=keyboard(shown), **_place(chat, channel)
        )
        with _reaching():
            sent = [await patiently(send)]
        for file in shown.files:
            try:
                sent.append(await patiently(partial(attach, sent[0], file)))
            except TelegramError:
                with contextlib.suppress(TelegramError):
                    await sent[0].reply_text(markup(Reply(notes=[f"{file.name} could not be attached."])))
        return list(map(message_name, sent))

    async def tell(self, user: str, reply: Reply) -> list[str]:
        if number_in(user) < 0:  # an anonymous administrator, whose id is the group's
            raise Undeliverable("no private chat")
        return await self.post(user, "", reply)

    async def display(self, chat: str, channel: str, reply: Reply, over: str | None) -> str:
        shown = fit(reply, characters=MessageLimit.CAPTION_LENGTH)
        [picture], text, buttons = shown.files, markup(shown), keyboard(shown)
        old: dict[str, Any] = {
            "chat_id": number_in(chat),
            "message_id": over and number_in(over),
            "reply_markup": buttons,
        }
        new = {**_place(chat, channel), "reply_markup": buttons}
        media = telegram.InputMediaPhoto(picture.content, text, filename=picture.name)
        with _reaching():
            try:
                send = partial(self._bot.send_photo, photo=picture.content, caption=text, filename=picture.name, **new)
                return await _edit_or_send(over, partial(self._bot.edit_message_media, media, **old), send)
            except BadRequest as error:
                if "rights" not in error.message:  # to send photos
                    raise
            edit = partial(self._bot.edit_message_text, text, **old)
            return await _edit_or_send(over, edit, partial(self._bot.send_message, text=text, **new))


async def _edit_or_send(
    over: str | None, edit: Callable[[], Awaitable[object]], send: Callable[[], Awaitable[telegram.Message]]
) -> str:
    try:
        if over:
            await patiently(edit)
            return over
    except BadRequest as error:
        if over and "not modified" in error.message:
            return over
    return message_name(await patiently(send))
