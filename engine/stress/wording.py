"""Turn what was found into a result, saying no more than was checked."""

from engine.diagnosis import compiler_warnings
from engine.kits.jury import Jury
from engine.results import Outcome, Result, Verdict
from engine.stress.finding import Disagreement, Finding
from engine.stress.investigation import Investigation
from engine.stress.search import Search
from engine.stress.shrinking import Minimality
from engine.stress.trial import Trial
from engine.texts import clip, count
from engine.tokens import tokens

_NAMES = {
    Verdict.WA: "Wrong answer",
    Verdict.RE: "Runtime error",
    Verdict.TLE: "Time limit exceeded",
    Verdict.MLE: "Memory limit exceeded",
    Verdict.OLE: "Output limit exceeded",
    Verdict.UB: "Undefined behaviour",
}
_STAGES = {
    "yours": "yours",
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


def conclude(trial: Trial, investigation: Investigation) -> Result:
    search, conclusion = investigation.search, investigation.conclusion
    stands = conclusion and conclusion.finding.is_sample and not conclusion.finding.doubt
    if investigation.disagreement and not stands:
        result = _disagreement(investigation.disagreement, trial.jury)
    elif conclusion:
        result = failure(trial, conclusion.finding, conclusion.minimality)
    else:
        result = _none_found(trial, search)
    executable = trial.contestant.executable
    warnings = compiler_warnings(executable.warnings, executable.source_name)[:3]
    result.warnings = [f"Compiler warning, line {warning.line}: {warning.text}" for warning in warnings]
    result.tests_run, result.search_seconds = search.tests.total(), round(search.seconds, 3)
    return result


def failure(trial: Trial, finding: Finding, minimality: Minimality | None) -> Result:
    where = f" on line {finding.line}" if finding.line else ""
    notes = [f"Your solution {finding.what}."] if finding.what else []
    if finding.doubt:
        outcome, headline = (
            Outcome.UNCONFIRMED,
            f"Unconfirmed: possible {_NAMES[finding.verdict].lower()}{where}",
        )
        notes.append(f"This is not a verdict: {finding.doubt}.")
    else:
        outcome, headline = Outcome.COUNTEREXAMPLE, _NAMES[finding.verdict] + where
        if finding.verdict is Verdict.UB:
            notes.append("This is a risk, not a wrong answer: it may pass the judge, or fail on another compiler.")
        notes.append(_grounds(trial.jury, finding))
    if finding.verdict is Verdict.TLE and trial.contestant.program.language == "python":
        notes.append("It ran on CPython. If you submit it as PyPy, choose the language pypy.")
    return Result(
        outcome=outcome,
        verdict=finding.verdict,
        headline=headline,
        detail=finding.detail,
        notes=[*notes, *filter(None, [minimality])],
        input=finding.input,
        input_summary=summarise(finding.input),
        expected=finding.expected,
        actual=finding.actual,
        other_answers_valid=any(part.checker for part in trial.jury.comparers),
        line=finding.line,
    )


def _grounds(jury: Jury, finding: Finding) -> str:
    if finding.is_sample:
        return "This is one of the statement's samples, and the failure repeated in a fresh run."
    judges = len(jury.formats) + len(jury.validators)
    checked = {
        0: "No format or validator checked the input",
        1: "The input passes the kit's validity check",
    }.get(judges, f"The input passes {judges} validity checks")
    answers = len(finding.answers)
    if jury.references[0].trusted:
        source = f"the expected output is from {' and '.join(finding.answers)}"
    elif answers > 1:
        source = f"{answers} independent model-written references agree on it (they could share a mistake)"
    else:
        source = "one model-written reference finishes it"
    return f"{checked}, {source}, and the failure repeated in a fresh run."


def _disagreement(disagreement: Disagreement, jury: Jury) -> Result:
    trusted = jury.references[0].trusted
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


def _none_found(trial: Trial, search: Search) -> Result:
    total = search.tests.total()
    silent = [f"{each.label} {each.first_failure}" for each in trial.jury.references if each.first_failure]
    if not total:
        cause = "No input was answered in the time given"
        if silent or trial.jury.first_fault:
            cause = silent[0] if silent else f"No valid input could be made: {trial.jury.first_fault}"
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
    if not trial.jury.references[0].trusted:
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
