import sys

input = sys.stdin.readline


def solve() -> None:
    n, k, s = map(int, input().split())
    room = n - (2 * k - 1)
    extra = s - k * k
    if extra < 0:
        print("no")
        return
    hives = []
    for i in range(k, 0, -1):
        shift = max(0, min(room, extra))
        extra -= shift
        hives.append(2 * i - 1 + shift)
    if extra:
        print("no")
        return
    print("Yes")
    print(*hives)


for _ in range(int(input())):
    solve()
