import sys

input = sys.stdin.readline


def solve() -> None:
    n = int(input())
    s = list(input().strip())
    for i in range(n):
        if s[i] == "?":
            near = s[max(0, i - 2) : i + 3]
            s[i] = next((c for c in "abcd" if c not in near), "a")
    print("".join(s))


for _ in range(int(input())):
    solve()
