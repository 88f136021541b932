import sys

input = sys.stdin.readline
n, s = map(int, input().split())
statues = [tuple(map(int, input().split())) for _ in range(n)]
statues.sort(key=lambda statue: statue[0] // statue[1], reverse=True)
weight = rate = 0
answer = 0.0
for w, r in statues:
    weight += w
    rate += r
    answer = max(answer, (weight - s) / rate)
print(f"{answer:.9f}")
