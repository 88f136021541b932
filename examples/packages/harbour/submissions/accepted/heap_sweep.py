import heapq
import sys

input = sys.stdin.readline


def solve() -> None:
    _, m = map(int, input().split())
    depths = sorted(map(int, input().split()))
    boats = sorted((tuple(map(int, input().split())) for _ in range(m)), reverse=True)
    fees = []
    total = 0
    for depth in depths:
        while boats and boats[-1][0] <= depth:
            heapq.heappush(fees, -boats.pop()[1])
        if fees:
            total -= heapq.heappop(fees)
    print(total)


for _ in range(int(input())):
    solve()
