import sys
from pathlib import Path

data = iter(Path(sys.argv[1]).read_text().split())
output = iter(sys.stdin.buffer.read().decode("latin-1").lower().split())


def require(condition: bool, message: str) -> None:
    if not condition:
        Path(sys.argv[3], "judgemessage.txt").write_text(message + "\n")
        sys.exit(43)


for case in range(1, int(next(data)) + 1):
    n, m = int(next(data)), int(next(data))
    parity = [0, *map(int, next(data))]
    owner = next(output, "")
    require(len(owner) == m and set(owner) <= set("12"), f"case {case}: expected {m} characters 1 or 2")
    for side in owner:
        u, v = int(next(data)), int(next(data))
        parity[u if side == "1" else v] ^= 1
    require(not any(parity), f"case {case}: a village has the wrong parity")
require(next(output, None) is None, "extra output")
sys.exit(42)
