import sys

input = sys.stdin.readline
across = [[0] * 1005 for _ in range(1005)]


def solve() -> None:
    n, m = map(int, input().split())
    g = [input().strip() for _ in range(n)]
    for i in range(n):
        j = 0
        for run in g[i].split("#"):
            for _ in run:
                across[i][j] = len(run) - 1
                j += 1
            j += 1
    total = 0
    for j in range(m):
        i = 0
        for run in "".join(row[j] for row in g).split("#"):
            for _ in run:
                total += across[i][j] * (len(run) - 1)
                i += 1
            i += 1
    print(2 * total)


for _ in range(int(input())):
    solve()
