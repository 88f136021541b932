import sys

input = sys.stdin.readline


def solve() -> None:
    n = int(input())
    a = list(map(int, input().split()))
    b = list(map(int, input().split()))
    for i in range(n - 1):
        while a[i] - 2 >= b[i]:
            a[i] -= 2
            a[i + 1] += 3
    print("YES" if a == b else "NO")


for _ in range(int(input())):
    solve()
