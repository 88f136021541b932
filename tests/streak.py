"""A kit for examples/best-streak that is the tests' own, with bounds just wide enough for its sample."""

from tests.fakes.boxes import own
from tests.helpers import reply_a, reply_b

FORMAT = own("""
def read(r):
    for _ in r.cases(1, 5):
        n = r.int(1, 40); r.eol()
        r.ints(n, -10**9, 10**9); r.eol()
""")
RIGHT = own("""
for _ in range(int(input())):
    input()
    best = current = -10**18
    for a in map(int, input().split()):
        current = max(a, current + a)
        best = max(best, current)
    print(best)
""")
SEARCH_SPACE = "Every run of consecutive rounds."


def streak_replies():
    return [reply_a(RIGHT, FORMAT, search_space=SEARCH_SPACE), reply_b(RIGHT, FORMAT)]
