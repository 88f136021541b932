import sys
from itertools import accumulate

input = sys.stdin.readline
n, q = map(int, input().split())
twice = [0, 0, *accumulate(accumulate(map(int, input().split())))]
answers = []
for _ in range(q):
    first, last = map(int, input().split())
    half = (last - first + 1) // 2
    answers.append(twice[last + 1] - twice[last + 1 - half] - twice[first - 1 + half] + twice[first - 1])
print(*answers, sep="\n")
