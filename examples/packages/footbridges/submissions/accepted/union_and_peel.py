import sys

input = sys.stdin.readline


def solve() -> None:
    n, m = map(int, input().split())
    bad = [0, *map(int, input().strip())]
    edges = [tuple(map(int, input().split())) for _ in range(m)]
    leader = list(range(n + 1))
    degree = [0] * (n + 1)
    link = [0] * (n + 1)

    def find(v: int) -> int:
        while leader[v] != v:
            leader[v] = leader[leader[v]]
            v = leader[v]
        return v

    for i, (u, v) in enumerate(edges):
        bad[v] ^= 1
        x, y = find(u), find(v)
        if x != y:
            leader[x] = y
            for end in (u, v):
                degree[end] += 1
                link[end] ^= i
    owner = ["2"] * m
    leaves = [v for v in range(1, n + 1) if degree[v] == 1]
    for v in leaves:
        if degree[v] == 1:
            i = link[v]
            p = sum(edges[i]) - v
            if bad[v]:
                owner[i] = "1"
                bad[p] ^= 1
            link[p] ^= i
            degree[p] -= 1
            if degree[p] == 1:
                leaves.append(p)
    print("".join(owner))


for _ in range(int(input())):
    solve()
