"""Puts what was found into words, saying no more than was checked. It decides nothing: `rules.py` does."""

from collections import Counter
from typing import Protocol

from engine.common.texts import clip, count
from engine.core.result import Difference, Outcome, Result, Verdict
from engine.judge import rules
from engine.judge.diagnosis import compiler_lines, compiler_warnings, describe_ending
from engine.judge.finding import Disagreement, Doubt, Finding, Minimality, Retest, Source, Symptom
from engine.judge.tokens import first_difference, tokens
from engine.judge.tools.loaded_kit import LoadedKit
from sandbox import LANGUAGES, Executable, Limits, Run

_STAGES = {
    "yours": "yours",
    "retested": "that broke your earlier solutions",
    "own generator": "from your generator",
    "samples": "from the samples",
    "earlier": "that broke earlier solutions",
    "tests": "from the package",
    "exhaustive": "enumerated",
    "tiny": "tiny",
    "generated": "from generators",
    "small": "small",
    "extreme": "with extreme values",
    "medium": "of middle size",
    "maximum": "aimed at the maximum size",
    "worst": "large worst cases",
    "targeted": "aimed at your code by a model that read it",
}
_LONG_INPUT = 400

UNINITIALISED = "reads a variable before it is given a value"
PASSES_OWN_INPUT = "The solution passes the input that you sent."
ONLY_OWN_PROGRAMS = "No model could write references, so only your own programs were used."
SENT_TO_MODEL = "The first search found nothing, so your code was sent to the model for test ideas."
SUSPECT_BRUTE_FORCE = "The problem's references accept your solution here, so suspect the brute force."


class Tally(Protocol):
    """What a search has tried."""

    tests: Counter[str]  # by stage
    seconds: float
    checked_tests: int
    unanswered: int

    @property
    def covered(self) -> tuple[int, str] | None: ...


def symptom(seen: Symptom, run: Run, limits: Limits, time_limit_seconds: float | None) -> str:
    """Complete "Your solution …". A wrong output speaks for itself."""
    match seen:
        case Symptom.OTHER_OUTPUT:
            return ""
        case Symptom.CPU_TIME | Symptom.IDLE:
            spent = "of CPU time" if seen is Symptom.CPU_TIME else "of sleeping or waiting"
            limit = f"the limit is {time_limit_seconds:g} s" if time_limit_seconds else "no limit was given"
            return f"was still running after {limits.cpu_seconds:.3g} s {spent} ({limit})"
        case Symptom.WALL_TIME:
            return f"was still running after {run.wall_seconds:.0f} s"
        case Symptom.MEMORY | Symptom.BOX_MEMORY:
            return f"needed more than {limits.memory_mb} MB"
        case Symptom.OUTPUT_SIZE:
            return f"printed more than {limits.output_bytes >> 20} MB"
        case Symptom.SANITIZER_REPORT:
            return "has undefined behaviour"
        case Symptom.UNSET_VARIABLE:
            return UNINITIALISED
        case Symptom.CRASH | Symptom.KILLED | Symptom.UNKNOWN_INSTRUCTION:
            return describe_ending(run)


def compile_error(output: str) -> Result:
    return Result(
        outcome=Outcome.COMPILE_ERROR,
        headline="Your solution does not compile",
        detail=compiler_lines(output),
        notes=["Mend the first error and send it again."],
    )


def warnings(solution: Executable) -> list[str]:
    found = compiler_warnings(solution.warnings, solution.source_name)[:3]
    return [f"Compiler warning, line {warning.line}: {warning.text}" for warning in found]


def agrees_with_brute_force(inputs: int) -> str:
    return f"It also agrees with your brute force on {count(inputs, 'input')}."


def progress(retest: Retest, result: Result) -> str:
    if not (total := len(retest.fixed) + len(retest.failing)):
        return ""
    score = f"Fixes {len(retest.fixed)} of {total} earlier failures"
    if result.outcome is not Outcome.COUNTEREXAMPLE or result.input in retest.fixed:
        return f"{score}."
    return f"{score}; {'still failing' if retest.failing else 'new failure'}:"


def failure(finding: Finding, kit: LoadedKit, language: str, minimality: Minimality | None = None) -> Result:
    where = f" on line {finding.line}" if finding.line else ""
    notes = [f"Your solution {finding.what}."] if finding.what else []
    if doubt := rules.final_doubt(finding, kit.source):
        headline = f"Unconfirmed: possible {finding.verdict.full_name.lower()}{where}"
        if doubt is Doubt.OWN_PROGRAMS and finding.verdict is Verdict.WA:
            headline = "Your two programs differ"
        grounds = f"This is not a verdict: {doubt}."
    else:
        headline = finding.verdict.full_name + where
        if finding.verdict is Verdict.UB:
            notes.append("This is a risk, not a wrong answer: it may pass the judge, or fail on another compiler.")
        grounds = _grounds(kit, finding)
    notes.append(f"{grounds} {minimality}" if minimality else grounds)
    if finding.verdict is Verdict.TLE and (advice := LANGUAGES[language].advice_if_slow):
        notes.append(advice)
    return Result(
        outcome=rules.outcome(doubt),
        verdict=finding.verdict,
        headline=headline,
        detail=finding.detail,
        notes=notes,
        input=finding.input,
        input_summary=summarise(finding.input),
        expected=finding.expected,
        expected_from=kit.references[0].label if doubt is Doubt.OWN_PROGRAMS else None,
        actual=finding.actual,
        difference=_difference(kit, finding),
        other_answers_valid=any(part.checker for part in kit.comparers),
        line=finding.line,
    )


def _difference(kit: LoadedKit, finding: Finding) -> Difference | None:
    """Where several outputs are valid, differing from one of them is no fault."""
    if finding.verdict is not Verdict.WA or finding.expected is None or any(part.checker for part in kit.comparers):
        return None
    comparisons = [part.comparison for part in kit.comparers if part.comparison]
    ignore_case = any(each.ignore_case for each in comparisons)
    tolerance = max(each.tolerance or 0 for each in comparisons) or None
    found = first_difference(finding.actual, finding.expected, ignore_case, tolerance)
    return found and Difference(actual=found[0], expected=found[1])


def _grounds(kit: LoadedKit, finding: Finding) -> str:
    if finding.is_sample:
        return "It is a sample from the statement, and it failed again on a rerun."
    checked = "The input was validated" if kit.can_validate else "No format or validator checked the input"
    answers = len(finding.answers)
    if kit.is_trusted:
        source = f"the expected output is from {' and '.join(finding.answers)}"
    elif Source.ORGANISER in kit.sources_of(finding.answers):
        source = f"the organiser's solution{' and a model agree' if answers > 1 else ' finishes it'}"
    elif answers > 1:
        source = f"{answers} model-written references agree (they could share a mistake)"
    else:
        source = "one model-written reference finishes it"
    return f"{checked}, {source}, and it failed again on a rerun."


def references_disagree(disagreement: Disagreement, kit: LoadedKit) -> Result:
    trusted = kit.is_trusted
    advice = (
        "Mend the wrong one, or give a checker if several answers are valid."
        if trusted
        else "They are in quarantine and will be rewritten. Send your solution again."
    )
    return Result(
        outcome=Outcome.UNCONFIRMED,
        headline="Unconfirmed: the references disagree",
        detail="\n".join(f"{label}: {clip(text.strip(), 150)}" for label, text in disagreement.answers.items()),
        notes=[
            "They give conflicting answers to this input, so nothing is claimed about your solution.",
            advice,
        ],
        input=disagreement.input,
        input_summary=summarise(disagreement.input),
    )


def none_found(search: Tally, kit: LoadedKit) -> Result:
    total = search.tests.total()
    silent = [f"{each.label} {each.first_failure}" for each in kit.references if each.first_failure]
    if not total:
        cause = "No input was answered in the time given"
        if silent or kit.first_fault:
            cause = silent[0] if silent else f"No valid input could be made: {kit.first_fault}"
        return Result(outcome=Outcome.ERROR, headline=f"Nothing was tested. {cause.rstrip('.')}. Check the kit.")
    tried = ", ".join(f"{search.tests[name]:,} {words}" for name, words in _STAGES.items() if search.tests[name])
    notes = [f"This does not prove the solution correct. Inputs tried in {search.seconds:.1f} s: {tried}."]
    if covered := search.covered:
        number, limits = covered
        scope = f"with {limits}" if limits else "that the format allows"
        notes.append(f"No failure among all {count(number, 'valid input')} {scope}.")
    if search.checked_tests:
        notes.append(f"{search.checked_tests:,} of the tests were also checked for undefined behaviour.")
    if search.unanswered:
        why = f" ({silent[-1]})" if silent else ""
        notes.append(f"No reference could answer {count(search.unanswered, 'further input')}{why}.")
    if kit.is_students:
        notes.append("The answers came from your own brute force, which could share a mistake with your solution.")
    elif not kit.is_trusted:
        notes.append("The references are model-written and could share a mistake with your solution.")
    return Result(
        outcome=Outcome.NONE_FOUND,
        headline=f"Inconclusive: no failure found in {count(total, 'test')}",
        notes=notes,
    )


def reproduced(failed: Result) -> Result:
    return failed.model_copy(update={"headline": f"Reproduced. {failed.headline}", "tests_run": 1})


def not_reproduced(why: Finding | Disagreement | None) -> Result:
    """None stands for evidence with no failure in it."""
    if why is None:
        reason = "This evidence records no failure of the solution."
    elif isinstance(why, Disagreement):
        reason = "The references now disagree on this input."
    elif why.doubt is Doubt.INVALID:
        reason = "The kit does not accept the recorded input."
    else:
        reason = f"The solution did not fail with {why.verdict} on the recorded input."
    return Result(outcome=Outcome.NONE_FOUND, headline="Not reproduced", notes=[reason])


def withdrawn(result: Result) -> Result:
    notes = ["The references failed a later test, so nothing is claimed about your solution."]
    headline = f"Withdrawn: {result.headline.lower()}"
    return result.model_copy(update={"outcome": Outcome.UNCONFIRMED, "headline": headline, "notes": notes})


def review_headline(has_fault: bool, withdraws: bool) -> str:
    if not has_fault:
        return "The verdict stands, as far as I can check"
    return "The verdict is withdrawn" if withdraws else "The verdict stands, since it rests on a sample"


def review_note(has_fault: bool, is_trusted: bool) -> str:
    mend = "Tell whoever added this kit." if is_trusted else "A moderator can have new ones written with /kit drop."
    if has_fault:
        rebuilt = mend if is_trusted else "They will be rewritten. Send your solution again."
        return f"The references failed a new test. {rebuilt}"
    return (
        "The references passed a new test on the samples, this input and small ones, which cannot reveal a "
        f"misread statement. If anything above is wrong, the verdict may be too. {mend}"
    )


def limits_of_a_pass(doubts: int, has_lost_large_tests: bool) -> list[str]:
    """For a solution that passed a round's tests."""
    unconfirmed = "On another, a failure" if doubts == 1 else "On others, failures"
    return [
        *[f"{unconfirmed} could not be confirmed. It counts as a pass."] * bool(doubts),
        *["The round's large tests have expired, so a slow solution passes."] * has_lost_large_tests,
        "They are this round's tests, so the judge may still reject it.",
    ]


def doubt_on_test(position: int, verdict: Verdict | None, doubt: Doubt) -> str:
    """For a round, where it must show no input."""
    what = f"possible {verdict.full_name.lower()}" if verdict else "a failure"
    return f"{what} on test {position}: {doubt}"


def failed_test(verdict: Verdict, text: str, expected: str) -> Result:
    """A round's test, where shrinking gave nothing better."""
    return Result(
        outcome=Outcome.COUNTEREXAMPLE,
        verdict=verdict,
        headline=verdict.full_name,
        notes=["This is the test that it failed, twice. It could not be shrunk."],
        input=text,
        input_summary=summarise(text),
        expected=expected,
    )


def summarise(text: str) -> str | None:
    """Describe, in one line, an input that is too long to read."""
    if len(text) <= _LONG_INPUT:
        return None
    first, _, rest = text.partition("\n")
    values = 0
    distinct: set[str] = set()
    for token in tokens(text):
        values += 1
        if len(distinct) <= 9:
            distinct.add(token)
    variety = f", with only {len(distinct)} different ones" if len(distinct) <= 9 < values else ""
    start = " / ".join(clip(line, 30) for line in (first, rest[:40].partition("\n")[0]) if line)
    size = f"{count(values, 'value')} on {count(text.count(chr(10)), 'line')} ({count(len(text), 'character')})"
    return f"The input has {size}{variety}, and begins: {start}"
