import sys

input = sys.stdin.readline


def solve() -> None:
    n = int(input())
    a = list(map(int, input().split()))
    b = list(map(int, input().split()))
    moves = 0
    for i in range(n - 1, 0, -1):
        need = b[i] + 2 * moves - a[i]
        if need < 0 or need % 3:
            print("no")
            return
        moves = need // 3
    print("Yes" if a[0] - 2 * moves == b[0] else "no")


for _ in range(int(input())):
    solve()
