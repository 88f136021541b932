import sys

input = sys.stdin.readline


def solve() -> None:
    n = int(input())
    best = [0, *map(int, input().split())]
    parent = [0] * (n + 1)
    for _ in range(n - 1):
        u, v = map(int, input().split())
        parent[max(u, v)] = min(u, v)
    for v in range(n, 1, -1):
        best[parent[v]] += max(best[v], 0)
    for v in range(2, n + 1):
        best[v] = best[parent[v]] + min(best[v], 0)
    print(*best[1:])


for _ in range(int(input())):
    solve()
