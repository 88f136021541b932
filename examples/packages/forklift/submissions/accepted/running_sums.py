import sys

input = sys.stdin.readline


def solve() -> None:
    n, m = map(int, input().split())
    height = [0] * m
    width = [0] * m
    total = 0
    for _ in range(n):
        j = 0
        for run in input().strip().split("#"):
            sideways = len(run) - 1
            for _ in run:
                total += width[j] + height[j] * sideways
                height[j] += 1
                width[j] += sideways
                j += 1
            if j < m:
                height[j] = width[j] = 0
            j += 1
    print(2 * total)


for _ in range(int(input())):
    solve()
