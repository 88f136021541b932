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


def find(leader: list[int], v: int) -> int:
    while leader[v] != v:
        leader[v] = leader[leader[v]]
        v = leader[v]
    return v


total_n = total_m = 0
for _ in range(ints(1, 1, 10**4)[0]):
    n, m = ints(2, 1, 10**5)
    total_n += n
    total_m += m
    require(n >= 2, "n is too small")
    require(max(total_n, total_m) <= 10**5, "the sum of n or m is too large")
    parity = [0, *map(int, word(n, "01"))]
    leader = list(range(n + 1))
    seen = set()
    for _ in range(m):
        u, v = sorted(ints(2, 1, n))
        require(u != v and (u, v) not in seen, "a loop or a repeated bridge")
        seen.add((u, v))
        u, v = find(leader, u), find(leader, v)
        if u != v:
            leader[u] = v
            parity[v] ^= parity[u]
            parity[u] = 0
        parity[v] ^= 1
    require(not any(parity), "no valid assignment exists")
require(list(lines) == [""], "expected one final newline and nothing after it")
sys.exit(42)
