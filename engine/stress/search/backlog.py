from collections import Counter, deque

_CHECKED_BATCH = 12
_BACKLOG_CHARACTERS = 24_000_000


class Backlog:
    """Inputs waiting for the checked build, which is too slow to see them all. Stages take turns."""

    def __init__(self) -> None:
        self._queues: dict[str, deque[str]] = {}
        self._turns: Counter[str] = Counter()
        self._characters = 0

    @property
    def waiting(self) -> list[str]:
        return [stage for stage, queue in self._queues.items() if queue]

    @property
    def has_unchecked_stage(self) -> bool:
        return any(self._turns[stage] < 2 for stage in self.waiting)

    def add(self, stage: str, texts: list[str]) -> None:
        for text in texts:
            if self._characters + len(text) <= _BACKLOG_CHARACTERS:
                self._queues.setdefault(stage, deque()).append(text)
                self._characters += len(text)

    def take(self) -> list[str]:
        if not self.waiting:
            return []
        stage = min(self.waiting, key=self._turns.__getitem__)
        self._turns[stage] += 1
        queue = self._queues[stage]
        # Large inputs come in order of promise; of small ones the latest are the most varied.
        if len(queue[0]) > 100_000:
            texts = [queue.popleft()]
        else:
            texts = [queue.pop() for _ in range(min(_CHECKED_BATCH, len(queue)))]
        self._characters -= sum(map(len, texts))
        return texts
