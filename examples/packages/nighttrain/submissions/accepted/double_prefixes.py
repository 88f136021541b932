import sys
from itertools import accumulate

input = sys.stdin.readline
n, q = map(int, input().split())
twice = [0, 0, *accumulate(accumulate(map(int, input().split())))]
answers = []
for _ in range(q):
    first, last = map(int, input().split())
    ends = first + last
    answers.append(twice[last + 1] + twice[first - 1] - twice[ends // 2] - twice[(ends + 1) // 2])
print(*answers, sep="\n")
