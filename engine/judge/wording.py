"""Turn what was found into a result, saying no more than was checked."""

from engine.common.texts import clip, count
from engine.core.result import VERDICT_NAMES as VERDICT_NAMES
from engine.core.result import Difference, Outcome, Result, Verdict
from engine.judge.diagnosis import compiler_warnings
from engine.judge.finding import Disagreement, Doubt, Finding
from engine.judge.judge import Judge
from engine.judge.retest import Retest
from engine.judge.tokens import first_difference, tokens
from engine.judge.tools.loaded_kit import LoadedKit
from engine.stress.search.searcher import Searcher
from engine.stress.shrinker import Minimality
from engine.stress.stress_test import StressTest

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


def conclude(stress_test: StressTest) -> Result:
    judge, search, conclusion = stress_test.judge, stress_test.search, stress_test.conclusion
    stands = conclusion and conclusion.finding.is_sample and not conclusion.finding.doubt
    if stress_test.disagreement and not stands:
        result = _disagreement(stress_test.disagreement, judge.kit)
    elif conclusion:
        result = failure(judge, conclusion.finding, conclusion.minimality)
    else:
        result = _none_found(judge, search)
    executable = judge.solution.executable
    warnings = compiler_warnings(executable.warnings, executable.source_name)[:3]
    result.warnings = [f"Compiler warning, line {warning.line}: {warning.text}" for warning in warnings]
    result.tests_run, result.search_seconds = search.tests.total(), round(search.seconds, 3)
    result.progress = _progress(stress_test.retest, result)
    if stress_test.own_input and search.has_passed(stress_test.own_input) and result.verdict is not Verdict.UB:
        result.notes.append("The solution passes the input that you sent.")
    return result


def _progress(retest: Retest, result: Result) -> str:
    if not (total := len(retest.fixed) + len(retest.failing)):
        return ""
    score = f"Fixes {len(retest.fixed)} of {total} earlier failures"
    if result.outcome is not Outcome.COUNTEREXAMPLE or result.input in retest.fixed:
        return f"{score}."
    return f"{score}; {'still failing' if retest.failing else 'new failure'}:"


def failure(judge: Judge, finding: Finding, minimality: Minimality | None) -> Result:
    kit, where = judge.kit, f" on line {finding.line}" if finding.line else ""
    notes = [f"Your solution {finding.what}."] if finding.what else []
    # With no kit to say that other answers are valid, even a sample's output proves no wrong answer.
    own_word = kit.is_students and (finding.verdict is Verdict.WA or not finding.is_sample)
    by_own_program = own_word and not finding.is_sample
    if doubt := Doubt.OWN_PROGRAMS if own_word else finding.doubt:
        outcome, headline = (
            Outcome.UNCONFIRMED,
            f"Unconfirmed: possible {finding.verdict.full_name.lower()}{where}",
        )
        if by_own_program and finding.verdict is Verdict.WA:
            headline = "Your two programs differ"
        grounds = f"This is not a verdict: {Doubt.NO_COMPARISON if own_word and finding.is_sample else doubt}."
    else:
        outcome, headline = Outcome.COUNTEREXAMPLE, finding.verdict.full_name + where
        if finding.verdict is Verdict.UB:
            notes.append("This is a risk, not a wrong answer: it may pass the judge, or fail on another compiler.")
        grounds = _grounds(kit, finding)
    notes.append(f"{grounds} {minimality}" if minimality else grounds)
    if finding.verdict is Verdict.TLE and judge.solution.program.language == "python":
        notes.append("It ran on CPython. If you submit it as PyPy, choose the language pypy.")
    return Result(
        outcome=outcome,
        verdict=finding.verdict,
        headline=headline,
        detail=finding.detail,
        notes=notes,
        input=finding.input,
        input_summary=summarise(finding.input),
        expected=finding.expected,
        expected_from=kit.references[0].label if by_own_program else None,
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
    elif any(each.trusted and each.label in finding.answers for each in kit.references):
        source = f"the organiser's solution{' and a model agree' if answers > 1 else ' finishes it'}"
    elif answers > 1:
        source = f"{answers} model-written references agree (they could share a mistake)"
    else:
        source = "one model-written reference finishes it"
    return f"{checked}, {source}, and it failed again on a rerun."


def _disagreement(disagreement: Disagreement, kit: LoadedKit) -> Result:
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


def _none_found(judge: Judge, search: Searcher) -> Result:
    total = search.tests.total()
    silent = [f"{each.label} {each.first_failure}" for each in judge.kit.references if each.first_failure]
    if not total:
        cause = "No input was answered in the time given"
        if silent or judge.kit.first_fault:
            cause = silent[0] if silent else f"No valid input could be made: {judge.kit.first_fault}"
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
    if judge.kit.is_students:
        notes.append("The answers came from your own brute force, which could share a mistake with your solution.")
    elif not judge.kit.is_trusted:
        notes.append("The references are model-written and could share a mistake with your solution.")
    return Result(
        outcome=Outcome.NONE_FOUND,
        headline=f"Inconclusive: no failure found in {count(total, 'test')}",
        notes=notes,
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
