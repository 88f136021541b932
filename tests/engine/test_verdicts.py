"""Each kind of failure is found and named, and no correct habit is."""

import pytest

from engine import Comparison
from tests.helpers import ABS_SUM, READ_LIST, SUM, SUM_FORMAT, SUM_STATEMENT, check, kit, program

LARGE_FORMAT = SUM_FORMAT.replace("1, 1000", "1, 200000")


def cpp(body, name="a.cpp", top=""):
    """The body starts on line 4, after n and the vector a have been read."""
    read = "int n; std::cin >> n; std::vector<long long> a(n); for (auto &x : a) std::cin >> x;"
    return program(f"#include <bits/stdc++.h>\n{top}\nint main() {{ {read}\n{body}\n}}", name)


PRINT_SUM = "std::cout << std::accumulate(a.begin(), a.end(), 0LL);"


async def test_the_absolute_value_of_a_sum_ends_at_the_smallest_input(each_backend):
    wrong = cpp("std::cout << std::abs(std::accumulate(a.begin(), a.end(), 0LL));")
    result = await check(wrong, kit(), settings={"sandbox": each_backend})
    assert (result.outcome, result.verdict) == ("counterexample", "WA")
    assert (result.input, result.expected, result.actual) == ("1\n-1\n", "-1\n", "1")


async def test_a_correct_solution_is_inconclusive_and_told_what_was_tried(quick_backend):
    result = await check(SUM, kit(), SUM_STATEMENT, seconds=2)
    assert (result.outcome, result.verdict, result.input) == ("none_found", None, None)
    assert "Inconclusive" in result.message and "does not prove" in result.message
    assert "1 from the samples" in result.message and "valid inputs with sizes up to" in result.message


async def test_a_problem_with_few_inputs_is_enumerated_and_ends_early(quick_backend):
    given = kit("def read(r): r.int(1, 40); r.choice('ab')", "print(input())")
    result = await check("print(input())", given, seconds=3600)
    assert result.tests_run == 80
    assert "No failure among all 80 valid inputs that the format allows." in result.notes


@pytest.mark.parametrize(
    ("body", "verdict", "words"),
    [
        ("if min(a) < 0: a[n]", "RE", "IndexError: list index out of range"),
        ("if min(a) < 0: exit(3)", "RE", "exited with code 3"),
        ("while min(a) < 0: pass", "TLE", "of CPU time (the limit is 0.1 s)"),
        ("if min(a) < 0: __import__('time').sleep(99)", "TLE", "of sleeping"),
    ],
)
async def test_python_failures(quick_backend, body, verdict, words):
    result = await check(f"{READ_LIST}{body}\nprint(sum(a))", kit(), time_limit_seconds=0.1)
    assert (result.outcome, result.verdict, result.input, result.expected) == (
        "counterexample",
        verdict,
        "1\n-1\n",
        "-1\n",
    )
    assert words in result.message
    assert result.line == (2 if "IndexError" in words else None)


@pytest.mark.parametrize(
    ("body", "verdict"),
    [
        ("while min(a) < 0: a.append(-1); kept.append(b'x' * 10**7)", "MLE"),
        ("while min(a) < 0: print('x' * 10**6)", "OLE"),
    ],
)
async def test_memory_and_output_limits(quick_backend, body, verdict):
    statement = SUM_STATEMENT.replace("1 second", "5 seconds\nmemory limit per test: 64 megabytes")
    result = await check(f"{READ_LIST}kept = []\n{body}\nprint(sum(a))", kit(), statement)
    assert (result.outcome, result.verdict, result.input) == ("counterexample", verdict, "1\n-1\n")


async def test_slow_but_within_the_margin_is_not_accused(quick_backend):
    slow = SUM + "import time\nwhile time.process_time() < 0.3: pass"
    assert (await check(slow, kit(), seconds=1, time_limit_seconds=0.2)).outcome == "none_found"


async def test_a_quadratic_solution_times_out_on_a_large_input_that_is_described(quick_backend):
    quadratic = READ_LIST + "print(sum(a[i] for i in range(n) if a.count(a[i])))"
    result = await check(
        quadratic, kit(LARGE_FORMAT), seconds=120, time_limit_seconds=0.1, settings={"shrink_seconds": 3}
    )
    assert (result.outcome, result.verdict) == ("counterexample", "TLE")
    assert result.input_summary.startswith(f"The input has {len(result.input.split()):,} values on 2 lines")
    assert "stopped at the deadline" in result.message


@pytest.mark.parametrize(
    ("body", "verdict", "smallest", "words"),
    [
        ("std::cout << std::accumulate(a.begin(), a.end(), 0);", "WA", "3\n147483648 1000000000 1000000000\n", "Wrong"),
        (f"volatile int q = 6 / (int) (a[0] + 1);\n{PRINT_SUM}", "RE", "1\n-1\n", "on line 4"),
        (f"a.at(a[0] < 0 ? n : 0);\n{PRINT_SUM}", "RE", "1\n-1\n", "std::out_of_range"),
        (f"{PRINT_SUM}\nvolatile auto x = a[a[0] < 0 ? n : 0];", "UB", "1\n-1\n", "on line 5"),
        (f"{PRINT_SUM}\nvolatile int x = (int) a[0] * 100000000;", "UB", "1\n22\n", "signed integer overflow"),
        (
            f"{PRINT_SUM}\nstatic volatile int seen[10]; int x = seen[n];",
            "UB",
            "10\n0 0 0 0 0 0 0 0 0 0\n",
            "index 10",
        ),
    ],
)
@pytest.mark.full_effort
async def test_cpp_failures(cpp_backend, body, verdict, smallest, words):
    result = await check(cpp(body), kit(), seconds=60 if verdict != "UB" else 4)
    assert (result.outcome, result.verdict, result.input) == ("counterexample", verdict, smallest)
    assert words in result.message
    if verdict == "UB":
        assert "may pass the judge" in result.message
        assert result.actual.split() == result.expected.split()


async def test_an_uninitialised_variable_that_happens_to_work_is_named_with_its_line(docker_backend):
    body = "long long total;\nfor (auto x : a) total += x;\nstd::cout << total;"
    on_new_pages = "auto s = new long long[30000];\nfor (auto x : a) s[9999] += x;\nstd::cout << s[9999];"
    result = await check(cpp(on_new_pages), kit(), seconds=2)
    assert (result.outcome, result.verdict, result.input, result.line) == ("counterexample", "UB", "1\n0\n", 6)
    assert "before it is given a value" in result.message

    result = await check(cpp(body), kit(), seconds=2)
    assert result.outcome == "counterexample"
    assert any("total" in warning and "uninitialized" in warning for warning in result.warnings)


async def test_a_wrong_answer_is_preferred_to_undefined_behaviour(cpp_backend):
    body = f"volatile auto x = a[n];\nif (n > 100000) return 0;\n{PRINT_SUM}"
    result = await check(cpp(body), kit(LARGE_FORMAT), seconds=120, settings={"shrink_seconds": 1})
    assert result.verdict == "WA"


async def test_correct_cpp_habits_are_not_reported(cpp_backend):
    top = "int deep(int n) { volatile int kept = n; return n ? deep(n - 1) + (kept == n) : 0; }"
    habits = """
    #ifndef ONLINE_JUDGE
        freopen("input.txt", "r", stdin);
    #endif
        std::ios::sync_with_stdio(false); std::cin.tie(0);
        for (auto x : a) std::cerr << "debug " << x << std::endl;
        new int[1000];
        struct { bool b; int x; } p, q; p.x = 1; q = p;
        char bytes[16] = {}; volatile int unaligned = *(int *) (bytes + 1), top = 1 << 31;
        if (deep(n == 3 ? 3000000 : 5) < 0) return 1;
    """
    result = await check(cpp(habits + PRINT_SUM, top=top), kit(), seconds=2)
    assert result.outcome == "none_found"
    assert "also checked for undefined behaviour" in result.message


OTHER_LANGUAGES = {
    "a.c": (
        '#include <stdio.h>\nint main() { int n; long long s = 0, x; scanf("%d", &n);\n'
        'while (n--) { scanf("%lld", &x); s += x; }\nif (s < 0) *(volatile int *) 0 = 1;\nprintf("%lld", s); }'
    ),
    "any name.java": (
        "package contest;\npublic class Task { public static void main(String[] args) {\n"
        "var in = new java.util.Scanner(System.in); long s = 0;"
        " for (int n = in.nextInt(); n-- > 0;) s += in.nextLong();\n"
        "if (s < 0) throw new IllegalStateException();\nSystem.out.println(s); } }"
    ),
    "a.rs": (
        "fn main() {\nlet text = std::io::read_to_string(std::io::stdin()).unwrap();\n"
        "let s: i64 = text.split_whitespace().skip(1).map(|w| w.parse::<i64>().unwrap()).sum();\n"
        'assert!(s >= 0);\nprintln!("{}", s); }'
    ),
    "a.go": (
        'package main\nimport "fmt"\nfunc main() { var n, x, s int64; fmt.Scan(&n);'
        " for ; n > 0; n-- { fmt.Scan(&x); s += x }\n"
        'if s < 0 { panic("negative") }\nfmt.Println(s) }'
    ),
    "a.py": f"\n{READ_LIST}\nassert sum(a) >= 0\nprint(sum(a))",
}


@pytest.mark.parametrize("name", OTHER_LANGUAGES)
async def test_a_crash_names_its_line_in_every_language(docker_backend, name):
    result = await check(program(OTHER_LANGUAGES[name], name, "pypy" if name == "a.py" else None), kit(), seconds=60)
    assert (result.outcome, result.verdict, result.input, result.line) == ("counterexample", "RE", "1\n-1\n", 4)


async def test_a_file_is_compiled_under_the_standard_that_it_was_written_for(docker_backend):
    for body, language in (("std::string().contains('x');", "cpp23"), ("int concept = 0, requires = 0;", "cpp17")):
        assert (await check(cpp(f"{body} std::cout << 0;"), kit())).language == language


@pytest.mark.parametrize(
    ("solution", "cause"),
    [
        (program("import no_such_library"), "imports no_such_library"),
        (program('#include <cstdio>\nint main() { printf("%I64d", 1LL); }', "a.cpp"), "Replace it with %lld"),
    ],
)
async def test_what_may_be_right_on_the_judge_but_cannot_run_here_is_not_judged(quick_backend, solution, cause):
    result = await check(solution, kit())
    assert result.outcome == "error" and cause in result.message


async def test_a_failure_that_only_our_warm_interpreter_causes_is_not_reported(quick_backend):
    only_in_a_fork = f"import sys\n{READ_LIST}print(sum(a) + ('_runner' in sys.modules))"
    assert (await check(only_in_a_fork, kit(), seconds=2)).outcome == "none_found"


async def test_a_failure_that_does_not_repeat_is_unconfirmed(quick_backend):
    only_once = f"import os\n{READ_LIST}print(sum(a) + (os.getpid() == 7))"
    result = await check(only_once, kit(), seconds=2)
    assert result.outcome == "unconfirmed" and "fresh process" in result.message


async def test_a_crash_that_no_reference_can_answer_is_unconfirmed(quick_backend):
    given = kit(ref=READ_LIST + "exit(3) if n > 3 else print(sum(a))")
    result = await check(READ_LIST + "assert n < 6\nprint(sum(a))", given, seconds=2)
    assert (result.outcome, result.verdict, result.input) == ("unconfirmed", "RE", "6\n0 0 0 0 0 0\n")


@pytest.mark.parametrize("references", [[SUM, ABS_SUM], [ABS_SUM, SUM]])
@pytest.mark.parametrize("solution", [SUM, ABS_SUM])
async def test_trusted_references_that_disagree_accuse_nobody(quick_backend, references, solution):
    result = await check(solution, kit(ref=references))
    assert (result.outcome, result.verdict, result.input) == ("unconfirmed", None, "1\n-1\n")


@pytest.mark.parametrize(
    ("ref", "solution", "comparison"),
    [
        ("print('YES')", "print('yEs')", Comparison(ignore_case=True)),
        ("print(1 / 3)", "print('0.3333335')", Comparison(tolerance=1e-6)),
        (
            "print(1, 2)",
            "print(2, 1)",
            Comparison(checker=program("import sys; exit(sorted(open(sys.argv[2]).read().split()) != ['1', '2'])")),
        ),
    ],
)
async def test_the_comparison_decides(quick_backend, ref, solution, comparison):
    one_input = "def read(r): r.int(1, 1)"
    assert (await check(solution, kit(one_input, ref, comparison=comparison))).outcome == "none_found"
    assert (await check(solution, kit(one_input, ref))).outcome == "counterexample"
    assert (await check("print(5)", kit(one_input, ref, comparison=comparison))).outcome == "counterexample"


@pytest.mark.parametrize("checker", ["raise ValueError", "exit(3)"])
async def test_a_checker_that_fails_accuses_nobody(quick_backend, checker):
    result = await check(ABS_SUM, kit(comparison=Comparison(checker=program(checker))), seconds=1)
    assert result.outcome == "unconfirmed" and "checker failed" in result.message


@pytest.mark.parametrize(
    "reference",
    [
        f"import math\n{READ_LIST}math.carried = getattr(math, 'carried', 0) + sum(a)\nprint(math.carried)",
        f"import os\n{READ_LIST}print(sum(a), flush=True)\nos._exit(0)",
        "print(sum(map(int, open(0).read().split()[1:])))",
    ],
    ids=["keeps state", "ends its process", "closes its input"],
)
async def test_answering_many_inputs_in_one_process_changes_no_outcome(quick_backend, reference):
    assert (await check(SUM, kit(ref=reference), seconds=1)).outcome == "none_found"
    assert (await check(ABS_SUM, kit(ref=reference))).input == "1\n-1\n"
