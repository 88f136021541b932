import sys

input = sys.stdin.readline


def solve() -> None:
    input()
    layers = [{"..": ""}]
    for flag in input().strip():
        colours = "abcd" if flag == "?" else flag
        layers.append({sys.intern(end[1] + c): end for end in layers[-1] for c in colours if c not in end})
    end = max(layers[-1])
    line = []
    for layer in layers[:0:-1]:
        line.append(end[1])
        end = layer[end]
    print("".join(reversed(line)))


for _ in range(int(input())):
    solve()
