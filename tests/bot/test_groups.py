"""Links and kits within a server or group, on both platforms."""

import io
import itertools
import zipfile
from contextlib import asynccontextmanager

import pytest

from tests.bot.conftest import BLOCKED_LINK, LINK, PAGE, WRONG_PYTHON, on_discord, on_telegram
from tests.helpers import recorded, sides

SOLUTION = ("a.py", WRONG_PYTHON)
SAVED = ("Problem - A.html", PAGE)
HOME, AWAY, MODERATOR = 1, 2, 9

pytestmark = pytest.mark.usefixtures("quick_backend")


class Discord:
    start = staticmethod(on_discord)

    def __init__(self, server):
        self.server, self._numbers = server, itertools.count()

    def join(self, group, user):
        self.server.members.add((str(group), user))

    async def _command(self, name, user, group, **options):
        await self.server.command(name, user, str(group), user == MODERATOR, **options)
        return await self.answer()

    async def answer(self, files=0):
        return await self.server.answer(next(self._numbers))

    async def stress(self, link, user, group=None):
        if group:
            return await self._command("stress", user, group, problem=link, solution=SOLUTION)
        await self.server.direct_message(link, SOLUTION, user=user)
        return await self.answer()

    async def statement(self, file, user, group, asking):
        return await self._command("statement", user, group, file=file)

    async def kit(self, action, link="", *files, user=MODERATOR, expect=0):
        options = dict(zip(("file", "second_file", "third_file"), files, strict=False))
        sent = await self._command("kit", user, HOME, action=action, problem=link, **options)
        assert sent.private
        return sent


class Telegram:
    start = staticmethod(on_telegram)

    def __init__(self, server):
        self.server, self._numbers = server, itertools.count()
        server.members[-HOME, MODERATOR] = "creator"

    def join(self, group, user):
        self.server.members[-group, user] = "member"

    async def answer(self, files=0):
        sent = await self.server.answer(next(self._numbers), files=1)
        await self.server.until(lambda: len(sent.files) >= files)
        return sent

    async def stress(self, link, user, group=None):
        await self.server.send(f"/stress {link}", SOLUTION, user, group and -group)
        return await self.answer()

    async def statement(self, file, user, group, asking):
        await self.server.send("", file, user, -group, reply_to_message=asking.message)
        return await self.answer()

    async def kit(self, action, link="", *files, user=MODERATOR, expect=0):
        album = {"media_group_id": action} if len(files) > 1 else {}
        for number, file in enumerate(files or [None]):
            await self.server.send("" if number else f"/kit {action} {link}", file, user, -HOME, **album)
        return await self.answer(expect)


@pytest.fixture(params=[Discord, Telegram])
def platform(request):
    @asynccontextmanager
    async def start(**settings):
        async with request.param.start(**settings) as server:
            yield request.param(server)

    return start


async def test_one_members_page_serves_their_group_and_its_private_chats_and_nobody_else(platform, models):
    models.play(*recorded("best-streak"))
    async with platform() as chat:
        asking = await chat.stress(BLOCKED_LINK, 1, HOME)
        assert "saved page" in asking.text and "I will keep a.py" in asking.text
        wrong_page = await chat.statement(("E2.html", PAGE.replace("A. Best", "A2. Best")), 1, HOME, asking)
        assert "holds problem A2, not A" in wrong_page.text
        first = await chat.statement(SAVED, 1, HOME, wrong_page)
        assert "Wrong answer" in first.text and "could not find out whether" in first.text

        assert "one that a member sent" in (await chat.stress(BLOCKED_LINK, 2, HOME)).text
        chat.join(HOME, 3)
        assert "Wrong answer" in (await chat.stress(BLOCKED_LINK, 3)).text
        assert "did not let me read" in (await chat.stress(BLOCKED_LINK, 4)).text
        assert "did not let me read" in (await chat.stress(BLOCKED_LINK, 3, AWAY)).text
    assert sides(models) == "AB"


async def test_only_a_moderator_changes_what_a_link_stands_for(platform, models):
    models.play(*recorded("best-streak"))
    renamed = ("A.html", PAGE.replace("A. Best Streak", "A. Renamed"))
    async with platform() as chat:
        assert "Only a moderator" in (await chat.kit("bind", BLOCKED_LINK, renamed, user=1)).text
        await chat.statement(SAVED, 1, HOME, await chat.stress(BLOCKED_LINK, 1, HOME))
        assert "A. Renamed" in (await chat.kit("bind", BLOCKED_LINK, renamed)).text
        assert "A. Renamed" in (await chat.stress(BLOCKED_LINK, 2, HOME)).text
        await chat.kit("bind", BLOCKED_LINK)
        assert "did not let me read" in (await chat.stress(BLOCKED_LINK, 2, HOME)).text


async def test_with_no_key_a_moderator_gets_the_requests_and_imports_the_answers(platform):
    answers = zip(("one.txt", "message.txt"), recorded("best-streak"), strict=True)
    async with platform() as chat:
        assert list((await chat.kit("prompt", LINK, expect=2)).files) == ["request-A.txt", "request-B.txt"]
        assert "passed its audition" in (await chat.kit("import", LINK, *answers)).text
        assert "Wrong answer" in (await chat.stress(LINK, 1, HOME)).text
        assert "No model is set up" in (await chat.stress(LINK, 1, AWAY)).text
        shown = await chat.kit("view", LINK, expect=1)
        assert "kit1-A/format.py" in zipfile.ZipFile(io.BytesIO(shown.files["kit.zip"])).namelist()
        await chat.kit("drop", LINK)
        assert "no kit yet" in (await chat.kit("view", LINK)).text


async def test_a_coach_sees_the_cost_before_anything_is_queued(platform, models):
    async with platform() as chat:
        assert "nothing to confirm" in (await chat.kit("confirm")).text
        offer = await chat.kit("prepare", f"{LINK} {BLOCKED_LINK}")
        assert "1 kit will cost 2 to 4 model requests" in offer.text and "Left out" in offer.text
        assert "No kit is waiting" in (await chat.kit("queue")).text
        await chat.kit("confirm")
        assert "A. Best Streak" in (await chat.kit("queue")).text
        assert "Removed 1 problem" in (await chat.kit("cancel")).text
    assert not models.asked
