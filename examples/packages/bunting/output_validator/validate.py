import sys
from pathlib import Path

data = iter(Path(sys.argv[1]).read_text().split())
output = iter(sys.stdin.buffer.read().decode("latin-1").lower().split())


def require(condition: bool, message: str) -> None:
    if not condition:
        Path(sys.argv[3], "judgemessage.txt").write_text(message + "\n")
        sys.exit(43)


for case in range(1, int(next(data)) + 1):
    n, flags = int(next(data)), next(data)
    line = next(output, "")
    require(len(line) == n and set(line) <= set("abcd"), f"case {case}: expected {n} letters from a to d")
    require(all(flags[i] in ("?", line[i]) for i in range(n)), f"case {case}: a dyed flag was changed")
    require(all(line[i] not in line[i + 1 : i + 3] for i in range(n)), f"case {case}: equal colours are too close")
require(next(output, None) is None, "extra output")
sys.exit(42)
