import sys

input = sys.stdin.readline


def solve() -> None:
    n = int(input())
    a = list(map(int, input().split()))
    ways = [1] + [0] * n
    for i in range(n):
        count = {}
        for j in range(i, -1, -1):
            count[a[j]] = count.get(a[j], 0) + 1
            if count[a[j]] > 2:
                break
            ways[i + 1] = (ways[i + 1] + ways[j]) % 998244353
    print(ways[n])


for _ in range(int(input())):
    solve()
