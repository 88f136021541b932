import sys

input = sys.stdin.readline


def solve() -> None:
    n = int(input())
    last = [0] * (n + 1)
    before = [0] * (n + 1)
    prefix = [0, 1]
    start = ways = 0
    for i, poet in enumerate(map(int, input().split()), 1):
        start = max(start, before[poet])
        before[poet] = last[poet]
        last[poet] = i
        ways = (prefix[i] - prefix[start]) % 998244353
        prefix.append((prefix[i] + ways) % 998244353)
    print(ways)


for _ in range(int(input())):
    solve()
