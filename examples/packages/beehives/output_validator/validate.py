import re
import sys
from pathlib import Path

data = iter(Path(sys.argv[1]).read_text().split())
output = iter(sys.stdin.buffer.read().decode("latin-1").lower().split())


def require(condition: bool, message: str) -> None:
    if not condition:
        Path(sys.argv[3], "judgemessage.txt").write_text(message + "\n")
        sys.exit(43)


for case in range(1, int(next(data)) + 1):
    n, k, s = int(next(data)), int(next(data)), int(next(data))
    expected = "yes" if k * k <= s <= k * (n - k + 1) else "no"
    require(next(output, "") == expected, f"case {case}: expected {expected.upper()}")
    if expected == "yes":
        tokens = [next(output, "") for _ in range(k)]
        require(all(re.fullmatch(r"[0-9]{1,18}", x) for x in tokens), f"case {case}: expected {k} terraces")
        hives = sorted(map(int, tokens))
        require(hives[0] >= 1 and hives[-1] <= n, f"case {case}: no such terrace")
        require(all(hives[i] - hives[i - 1] >= 2 for i in range(1, k)), f"case {case}: two hives are too close")
        require(sum(hives) == s, f"case {case}: the total is not {s}")
require(next(output, None) is None, "extra output")
sys.exit(42)
