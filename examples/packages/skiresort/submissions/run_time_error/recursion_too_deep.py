import sys

input = sys.stdin.readline


def solve() -> None:
    n = int(input())
    best = [0, *map(int, input().split())]
    adj = [[] for _ in range(n + 1)]
    for _ in range(n - 1):
        u, v = map(int, input().split())
        adj[u].append(v)
        adj[v].append(u)

    def gather(v: int, p: int) -> None:
        for u in adj[v]:
            if u != p:
                gather(u, v)
                best[v] += max(best[u], 0)

    def spread(v: int, p: int) -> None:
        for u in adj[v]:
            if u != p:
                best[u] = best[v] + min(best[u], 0)
                spread(u, v)

    gather(1, 0)
    spread(1, 0)
    print(*best[1:])


for _ in range(int(input())):
    solve()
