"""The conversation, written once for every platform."""

import asyncio
import logging
from collections.abc import Awaitable, Callable

from bot.drafts import DRAFT_MINUTES, Drafts
from bot.messages import Message, Thread
from bot.moderation import Moderation
from bot.pieces import Draft, add_quoted, is_small_talk, read_message
from bot.reply import Reply, notice, reply_to
from engine import Engine, Job, ProblemSource, Refusal, Request
from engine.concurrency import stop
from engine.problems.links import EXAMPLE_LINK
from engine.problems.reading import NAME_ONE
from engine.programs import supported_files

log = logging.getLogger(__name__)

_MOST_MEMBERSHIP_CHECKS = 20


def introduction(how: str) -> Reply:
    return Reply(
        headline="I find the smallest input that breaks your solution.",
        notes=[
            f"{how} For example: {EXAMPLE_LINK} with solution.cpp.",
            f"I read {supported_files()} files. Add pypy, cpp17 or cpp23 to choose how yours is run; "
            "I remember the choice. /cancel stops your job.",
            "In the place of a link I take the saved page, a PDF, a screenshot or the text.",
            "The statement goes to a language model, which writes the references. Your code may go there too, "
            "but only if the first search finds nothing.",
            "Use me for practice only: judges forbid this help during a contest.",
        ],
    )


class Conversation:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._drafts = Drafts()
        self._moderation = Moderation(engine)
        self._last_group: dict[str, str] = {}  # by user
        self._answering: set[asyncio.Task[object]] = set()

    def expects(self, user: str, chat: str) -> bool:
        """Whether this user has been asked here for a missing piece."""
        return self._drafts.is_waiting((user, chat))

    def cancel(self, user: str, chat: str) -> Reply:
        self._drafts.forget((user, chat))
        return notice("Stopping your job." if self._engine.cancel(user) else "You have no job under way.")

    async def handle(self, message: Message, thread: Thread, if_small_talk: Reply | None = None) -> None:
        """Acknowledge the message, run its job, and answer."""
        if if_small_talk and not message.uploads and not message.quoted and is_small_talk(message.text):
            await thread.finish(if_small_talk)
            return
        await self._reply(message, thread, lambda: self._answer(message, thread))

    async def moderate(self, message: Message, thread: Thread, is_moderator: bool) -> None:
        """Answer `/kit`. In a private chat, everyone is the moderator of their own kits."""
        if message.group and not is_moderator:
            await thread.finish(notice("Only a moderator can use /kit here."))
        else:
            await self._reply(message, thread, lambda: self._moderation.answer(message))

    async def _reply(self, message: Message, thread: Thread, answer: Callable[[], Awaitable[Reply]]) -> None:
        task = asyncio.current_task()
        assert task
        self._answering.add(task)
        try:
            await thread.show(notice("⏳ Received"))
            try:
                reply = await answer()
            except Refusal as refusal:
                reply = notice(str(refusal))
            except Exception:
                log.exception("A message from %s could not be answered", message.user)
                reply = notice("Something went wrong on our side. Try again, or tell the operator.")
            await thread.finish(reply)
        finally:
            self._answering.discard(task)

    async def close(self) -> None:
        """End all jobs, and give their last messages a moment to go out."""
        await self._engine.stop_jobs()
        if self._answering:
            await asyncio.wait(self._answering, timeout=10)

    async def _answer(self, message: Message, thread: Thread) -> Reply:
        key = message.user, message.chat
        sent = await read_message(message.text, message.uploads, message.language)
        if message.quoted and not (sent.solution and sent.problem.has_statement):
            sent = await add_quoted(sent, message.quoted.text, message.quoted.uploads)
        draft = self._drafts.complete(key, sent)
        solution = draft.solution and await self._engine.program(message.user, *draft.solution, draft.chosen_language)
        if not solution or not draft.has_problem:
            self._drafts.keep(key, draft)
            return notice(_missing(draft, thread))

        problem = draft.problem.model_copy(update={"scope": await self._scope(message, draft.problem)})
        job = await self._engine.submit(Request(solution=solution, problem=problem), message.user)
        self._drafts.forget(key)
        relay = asyncio.create_task(_relay_progress(job, thread))
        try:
            result = await job.result()
            await asyncio.wait([relay], timeout=10)  # an edit in flight must not land on top of the answer
        finally:
            await stop(relay)
        if result.needs_statement:
            # A whole contest's page or PDF lacks only a letter, so it is kept too.
            self._drafts.keep(key, draft if NAME_ONE in result.message else draft.with_problem(document=None, files=()))
            return notice(f"{result.message}\nSend it {thread.follow_up}. {_kept(solution.name)}")
        return reply_to(result, solution.name)

    async def _scope(self, message: Message, problem: ProblemSource) -> str:
        """In a private chat, a link that is not bound there means what it does in a group of the sender's."""
        if message.group:
            self._last_group[message.user] = message.group
        if message.group or not (problem.link and message.belongs_to) or problem.has_statement:
            return message.scope
        scopes = await self._engine.scopes_with(problem.link)
        if message.scope not in scopes:
            groups = [scope for scope in scopes if scope.startswith(f"{message.user.partition(':')[0]}:group:")]
            groups.sort(key=lambda group: group != self._last_group.get(message.user))
            for group in groups[:_MOST_MEMBERSHIP_CHECKS]:
                if await message.belongs_to(group):
                    return group
        return message.scope


def _kept(name: str) -> str:
    return f"I will keep {name} for {DRAFT_MINUTES} minutes."


def _missing(draft: Draft, thread: Thread) -> str:
    if draft.solution:
        return (
            f"I found no problem link. Send one like {EXAMPLE_LINK}, or the saved page, a PDF or the text, "
            f"{thread.follow_up}. {_kept(draft.solution.name)}"
        )
    if draft.has_problem:
        return f"I have the problem, but no solution file ({supported_files()}). Send it {thread.follow_up}."
    return f"I need a problem link, such as {EXAMPLE_LINK}, and your solution file. Send them {thread.follow_up}."


async def _relay_progress(job: Job, thread: Thread) -> None:
    ended = asyncio.ensure_future(job.result())
    try:
        # The first moments' statuses pass too quickly to be worth an edit.
        await asyncio.wait([ended], timeout=thread.progress_seconds / 4)
        async for status in job.progress():
            try:
                await thread.show(notice(f"⏳ {status}"))
            except Exception as error:  # the answer still has its own chance
                log.info("Job %s: progress was not shown: %s", job.id, type(error).__name__)
            await asyncio.wait([ended], timeout=thread.progress_seconds)
    finally:
        await stop(ended)
