"""Sort what one message holds into the pieces of a job."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from bot.reply import File
from engine import ProblemSource, Refusal
from engine.problems.links import LINK, parse_link
from engine.programs import PLAIN_SUFFIXES, find_language, languages_of, source_languages, unknown_file
from engine.request import PICTURE_SUFFIXES, is_companion
from engine.snippets import guess_suffix, split_code
from engine.texts import MAX_FILE_BYTES, MAX_PAGE_BYTES, MAX_SOURCE_BYTES, check_size, decode

_PAGE_SUFFIXES = (".html", ".htm", ".mhtml", ".mht", ".json", ".tex")
_OUTPUT_HEADING = re.compile(
    r"^[^\w\n]{0,9}(?:Sample )?(?:Output|Выходные данные)[^a-z\n]{0,9}(?:Copy)?$", re.MULTILINE | re.IGNORECASE
)


@dataclass(frozen=True)
class Upload:
    name: str
    size: int
    read: Callable[[], Awaitable[bytes]]
    is_solution: bool = False  # it was sent as the solution, whatever its name

    async def text(self) -> str:
        check_size(self.name, self.size, MAX_PAGE_BYTES)
        return decode(self.name, await self.read(), MAX_PAGE_BYTES)


@dataclass(frozen=True)
class Draft:
    solution: File | None = None
    problem: ProblemSource = ProblemSource()  # noqa: RUF009 (it is frozen)
    language: str | None = None
    words: tuple[str, ...] = ()  # the rest of the message, which may name a language

    @property
    def has_problem(self) -> bool:
        return bool(self.problem.link or self.problem.has_statement or self.problem.companion)

    @property
    def chosen_language(self) -> str | None:
        """A bare word counts only if it suits the file: "problem C" does not ask for C."""
        suitable = source_languages(*self.solution) if self.solution else []
        return self.language or next((name for name in map(find_language, self.words) if name in suitable), None)

    def with_problem(self, **pieces: object) -> "Draft":
        return replace(self, problem=self.problem.model_copy(update=pieces))

    def with_solution(self, solution: File) -> "Draft":
        if self.solution:
            raise Refusal(f"Send one solution at a time. I got {self.solution.name} and {solution.name}.")
        return replace(self, solution=solution)


async def read_message(text: str, uploads: Sequence[Upload], language: str | None = None) -> Draft:
    draft = _add_text(Draft(), text.strip())
    draft = replace(draft, language=language or draft.language)
    for upload in uploads:
        suffix = PurePosixPath(upload.name).suffix.lower()
        if upload.is_solution or languages_of(upload.name):
            check_size(upload.name, upload.size, MAX_SOURCE_BYTES)
            draft = draft.with_solution(File(upload.name, await upload.read()))
        elif suffix in PICTURE_SUFFIXES:
            check_size(upload.name, upload.size + sum(map(len, draft.problem.files)), MAX_FILE_BYTES)
            draft = draft.with_problem(files=(*draft.problem.files, await upload.read()))
        elif suffix in _PAGE_SUFFIXES:
            draft = _add_document(draft, await upload.text())
        elif suffix in PLAIN_SUFFIXES:
            draft = _add_plain_file(draft, upload.name, await upload.text())
        else:
            raise unknown_file(upload.name)
    return draft


async def add_quoted(draft: Draft, text: str, uploads: Sequence[Upload]) -> Draft:
    """Take from a replied-to message the pieces that the reply lacks."""
    quoted = await read_message(text, [each for each in uploads if not (draft.solution and languages_of(each.name))])
    own, theirs = draft.problem, quoted.problem
    other_problem = own.link and theirs.link and own.link != theirs.link
    # A long message that is merely replied to is no statement if the reply has its own link.
    if not other_problem:
        own = own.filled_from(ProblemSource() if own.link and not uploads else theirs)
    return replace(draft, solution=draft.solution or quoted.solution, problem=own)


def is_small_talk(text: str) -> bool:
    return not LINK.search(text) and not _is_long(text) and not _is_code(text) and "index=" not in text


def _is_long(text: str) -> bool:
    return len(text) > 400 or text.count("\n") >= 5


def _is_code(text: str) -> bool:
    return guess_suffix(text.replace("```", "\n")) is not None and not _OUTPUT_HEADING.search(split_code(text)[1])


def _add_document(draft: Draft, text: str) -> Draft:
    if is_companion(text):
        return draft.with_problem(companion=text)
    if draft.problem.document is not None:
        raise Refusal("Send one statement at a time.")
    return draft.with_problem(document=text)


def _add_plain_file(draft: Draft, name: str, text: str) -> Draft:
    """Discord sends a long message as message.txt, so such a file can hold anything that a message can."""
    if _is_code(text) and split_code(text)[0]:
        return _add_text(draft, text.strip(), name)
    if _is_code(text) or (draft.language and not draft.solution and not _OUTPUT_HEADING.search(text)):
        return draft.with_solution(File(name, text.encode()))
    return _add_statement(draft, text)


def _add_statement(draft: Draft, text: str) -> Draft:
    """A link inside a statement is part of it; one on a line of its own above it names it."""
    first, _, rest = text.strip().partition("\n")
    if LINK.fullmatch(first.strip()):
        draft, text = draft.with_problem(link=draft.problem.link or parse_link(first).url), rest
    return _add_document(draft, text)


def _add_text(draft: Draft, text: str, name: str = "your code") -> Draft:
    if _is_code(text):
        blocks, text = split_code(text)
        if not blocks:
            raise Refusal(
                "Send your solution as a file, or in a code block between ``` lines. Chat apps change bare code."
            )
        for block in blocks:
            draft = draft.with_solution(File(name, block.encode()))
    elif _is_long(text):
        return _add_statement(draft, text)
    link, rest = LINK.search(text), LINK.sub(" ", text)
    language, index = (re.search(rf"\b{key}[=:]\s*(\S+)", rest, re.IGNORECASE) for key in ("lang(?:uage)?", "index"))
    named = ProblemSource(link=parse_link(link[0]).url if link else None, index=index[1] if index else None)
    return replace(
        draft,
        problem=draft.problem.filled_from(named),
        language=draft.language or (language[1] if language else None),
        words=(*draft.words, *rest.split()),
    )
