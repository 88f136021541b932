input()
best = current = 0
for a in map(int, input().split()):
    current = max(a, current + a)
    best = max(best, current)
print(best)
