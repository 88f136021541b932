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


def find(leader: list[int], v: int) -> int:
    while leader[v] != v:
        leader[v] = leader[leader[v]]
        v = leader[v]
    return v


total = 0
for _ in range(ints(1, 1, 10**5)[0]):
    (n,) = ints(1, 1, 200000)
    total += n
    require(total <= 200000, "the sum of n is too large")
    ints(n, -(10**9), 10**9)
    leader = list(range(n + 1))
    for _ in range(n - 1):
        u, v = ints(2, 1, n)
        u, v = find(leader, u), find(leader, v)
        require(u != v, "the lifts form a cycle")
        leader[u] = v
require(list(lines) == [""], "expected one final newline and nothing after it")
sys.exit(42)
