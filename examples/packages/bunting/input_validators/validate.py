import re
import sys

lines = iter(sys.stdin.buffer.read().decode("latin-1").split("\n"))


def require(condition: bool, message: str) -> None:
    if not condition:
        print(message, file=sys.stderr)
        sys.exit(43)


def ints(count: int, low: int, high: int) -> list[int]:
    tokens = next(lines, "").split(" ")
    require(len(tokens) == count, f"expected {count} integers on the line")
    require(all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", x) for x in tokens), "malformed integer")
    values = [int(x) for x in tokens]
    require(all(low <= x <= high for x in values), f"integer outside [{low}, {high}]")
    return values


def word(length: int, alphabet: str) -> str:
    line = next(lines, "")
    require(len(line) == length and set(line) <= set(alphabet), f"expected {length} characters of {alphabet}")
    return line


total = 0
for _ in range(ints(1, 1, 10**4)[0]):
    (n,) = ints(1, 1, 50000)
    total += n
    require(total <= 50000, "the sum of n is too large")
    ends = {".."}
    for flag in word(n, "abcd?"):
        ends = {end[1] + c for end in ends for c in ("abcd" if flag == "?" else flag) if c not in end}
    require(bool(ends), "the line cannot be made festive")
require(list(lines) == [""], "expected one final newline and nothing after it")
sys.exit(42)
