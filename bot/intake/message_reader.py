"""Sort what one message holds into the parts of a job."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.chat.roles import PROGRAM_ROLES, Role, Source
from bot.chat.uploads import Upload
from bot.intake.drafts import Draft
from bot.intake.message_text import NUMBERS, is_code, is_long, named_link, split_input, without_outputs
from engine import ProblemSource, Refusal
from engine.common.texts import MAX_FILE_BYTES, check_size
from engine.intake import (
    LINK,
    PICTURE_SUFFIXES,
    PLAIN_SUFFIXES,
    has_output_heading,
    is_companion,
    languages_of,
    parse_link,
    split_code,
    unknown_file,
)

_PAGE_SUFFIXES = (".html", ".htm", ".mhtml", ".mht", ".json", ".tex")
_INPUT_NAME = re.compile(r".*\.inp?(\.txt)?|(in|input|test|case|fail(ing)?|hack)[\W\d_]*(\.txt)?", re.IGNORECASE)
_OUTPUT_NAME = re.compile(
    r".*\.(out|ans)(\.txt)?|(out|output|expected|actual|ans|answer)[\W\d_]*(\.txt)?", re.IGNORECASE
)


async def read_message(text: str, uploads: Sequence[Upload], language: str | None = None) -> Draft:
    draft = _add_text(Draft(), text.strip(), has_files=bool(uploads))
    draft = replace(draft, language=language or draft.language)
    for upload in uploads:
        if upload.role is Role.INPUT:
            draft = _add_input(draft, await upload.text())
        elif upload.role in PROGRAM_ROLES or languages_of(upload.name):
            draft = draft.with_program(await upload.source())
        elif upload.suffix in PICTURE_SUFFIXES:
            check_size(upload.name, upload.size + sum(map(len, draft.problem.files)), MAX_FILE_BYTES)
            draft = draft.with_problem(files=(*draft.problem.files, await upload.read()))
        elif upload.suffix in _PAGE_SUFFIXES:
            draft = _add_document(draft, await upload.text())
        elif upload.role is Role.STATEMENT:
            draft = _add_statement(draft, await upload.text())
        elif _OUTPUT_NAME.fullmatch(upload.name):
            continue  # the references work out the answer
        elif upload.suffix in PLAIN_SUFFIXES or _INPUT_NAME.fullmatch(upload.name):
            draft = _add_plain_file(draft, upload.name, await upload.text())
        else:
            raise unknown_file(upload.name)
    return draft


async def add_quoted(draft: Draft, text: str, uploads: Sequence[Upload]) -> Draft:
    """Take from a replied-to message the parts that the reply lacks."""
    has_solution = any(each.guess in (None, Role.SOLUTION) for each in draft.programs)
    if has_solution and draft.problem.has_statement:
        return draft
    quoted = await read_message(text, [each for each in uploads if not (has_solution and languages_of(each.name))])
    own, theirs = draft.problem, quoted.problem
    other_problem = own.link and theirs.link and own.link != theirs.link
    # A message that is merely replied to gives no statement as its text if the reply has its own link.
    if not other_problem:
        own = own.filled_from(ProblemSource() if own.link and not uploads else theirs)
    programs = draft.programs if has_solution else (*quoted.programs, *draft.programs)
    return replace(draft, programs=programs, problem=own, input=draft.input or quoted.input)


def _add_input(draft: Draft, text: str) -> Draft:
    if draft.input is not None:
        raise Refusal("Send one input at a time.")
    if not text.strip():
        raise Refusal("The input that you sent is empty. Save the file and send it again.")
    return replace(draft, input=text.lstrip("\n").replace("\xa0", " "))


def _add_document(draft: Draft, text: str) -> Draft:
    if is_companion(text):
        return draft.with_problem(companion=text)
    if draft.problem.document is not None:
        raise Refusal("Send one statement at a time. If one of the files is an input, name it input.txt.")
    return draft.with_problem(document=text)


def _add_plain_file(draft: Draft, name: str, text: str) -> Draft:
    """Discord sends a long message as message.txt, so such a file can hold anything that a message can."""
    if is_code(text):
        return _add_text(draft, text.strip(), name) if split_code(text)[0] else _add_program(draft, name, text)
    if has_output_heading(text):
        return _add_statement(draft, text)
    if _INPUT_NAME.fullmatch(name) or NUMBERS.fullmatch(text):
        return _add_input(draft, text)
    return _add_program(draft, name, text) if draft.language and not draft.programs else _add_statement(draft, text)


def _add_program(draft: Draft, name: str, text: str) -> Draft:
    taken = sum(each.name.startswith(name) for each in draft.programs)
    return draft.with_program(Source(f"{name} {taken + 1}" if taken else name, text.encode()))


def _add_statement(draft: Draft, text: str) -> Draft:
    """A link inside a statement is part of it; one on a line of its own above it names it."""
    first, _, rest = text.strip().partition("\n")
    if LINK.fullmatch(first.strip()):
        draft, text = draft.with_problem(link=draft.problem.link or parse_link(first).url), rest
    return _add_document(draft, text)


def _add_text(draft: Draft, text: str, name: str = "your code", has_files: bool = False) -> Draft:
    text = without_outputs(text)
    has_code = is_code(text)
    if has_code:
        blocks, text = split_code(text)
        if not blocks:
            raise Refusal(
                "Send your solution as a file, or in a code block between ``` lines. Chat apps change bare code."
            )
        for block in blocks:
            draft = _add_program(draft, name if len(blocks) == 1 else "block", block)
    own_input, text = split_input(text)
    if own_input is not None:
        draft = _add_input(draft, own_input)
    elif is_long(text) and not has_code and (has_output_heading(text) or not (has_files or LINK.search(text))):
        return _add_statement(draft, text)
    link, rest = LINK.search(text), LINK.sub(" ", text)
    language, index = (re.search(rf"\b{key}[=:]\s*(\S+)", rest, re.IGNORECASE) for key in ("lang(?:uage)?", "index"))
    named = ProblemSource(link=parse_link(link[0]).url if link else named_link(rest), index=index[1] if index else None)
    return replace(
        draft,
        problem=draft.problem.filled_from(named),
        language=draft.language or (language[1] if language else None),
        words=(*draft.words, *rest.split()),
    )
