import sys

input = sys.stdin.readline


def solve() -> None:
    n = int(input())
    a = list(map(int, input().split()))
    b = list(map(int, input().split()))
    for i in range(n - 1):
        extra = a[i] - b[i]
        if extra % 2:
            print("NO")
            return
        a[i + 1] += extra // 2 * 3
    print("YES" if a[-1] == b[-1] else "NO")


for _ in range(int(input())):
    solve()
