from moves.table import MODULES, NAMES

MODULES.update(
    {
        "engine.problems.codeforces": "compat.codeforces",
        "engine.problems.markup": "engine.problems.html.markup",
        "engine.problems.package_statement": "engine.problems.package.statement",
        "engine.problems.page_samples": "engine.problems.html.samples",
        "engine.problems.pages": "engine.problems.readers.pages",
        "engine.problems.payloads": "engine.problems.readers.payloads",
        "engine.problems.pdf": "engine.problems.readers.pdf",
        "engine.problems.pdf_tool": "engine.problems.readers.pdf_tool",
        "engine.problems.printed": "engine.problems.readers.printed",
        "engine.problems.transcribing": "engine.problems.readers.transcriber",
    }
)
NAMES.update(
    {
        "engine.problems.links:Judge": "compat.sites",
        "engine.problems.links:Link": "compat.sites",
        "engine.problems.links:judge_of": "compat.sites",
        "engine.problems.pages:LONGEST_CONTEST": "engine.problems.sites.atcoder",
        "engine.problems.pages:atcoder_contest_end": "engine.problems.sites.atcoder:contest_end",
        "engine.problems.reading:Reading": "compat.sites",
    }
)
