import sys

input = sys.stdin.readline


def solve() -> None:
    n, m = map(int, input().split())
    need = [0, *map(int, input().strip())]
    edges = [tuple(map(int, input().split())) for _ in range(m)]
    left = [0] * (n + 1)
    for u, v in edges:
        left[u] += 1
        left[v] += 1
    owner = []
    for u, v in edges:
        first = need[u] if left[u] <= left[v] else not need[v]
        owner.append("1" if first else "2")
        need[u if first else v] ^= 1
        left[u] -= 1
        left[v] -= 1
    print("".join(owner))


for _ in range(int(input())):
    solve()
