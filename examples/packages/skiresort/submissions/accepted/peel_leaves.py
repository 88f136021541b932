import sys

input = sys.stdin.readline


def solve() -> None:
    n = int(input())
    best = [0, *map(int, input().split())]
    degree = [0] * (n + 1)
    link = [0] * (n + 1)
    for _ in range(n - 1):
        u, v = map(int, input().split())
        degree[u] += 1
        degree[v] += 1
        link[u] ^= v
        link[v] ^= u
    order = [v for v in range(2, n + 1) if degree[v] == 1]
    for v in order:
        p = link[v]
        link[p] ^= v
        best[p] += max(best[v], 0)
        degree[p] -= 1
        if p != 1 and degree[p] == 1:
            order.append(p)
    for v in reversed(order):
        best[v] = best[link[v]] + min(best[v], 0)
    print(*best[1:])


for _ in range(int(input())):
    solve()
