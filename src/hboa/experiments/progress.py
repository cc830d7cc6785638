"""Progress, read from the store, so that it is the same on one machine and on a cluster."""

import sys
import threading
import time

from tqdm import tqdm

from hboa.experiments.plan import Plan
from hboa.experiments.store import record_address

LOG_SECONDS = 30  # between lines, where stderr is no terminal


class Progress:
    def __init__(self, plan: Plan) -> None:
        self.waiting = {
            plan.store.path(record_address(task.cell, repeat)): task.seconds / len(task.missing)
            for task in plan.tasks
            for repeat in task.missing
        }
        self.records, self.cost = len(self.waiting), sum(self.waiting.values())
        self.began = time.monotonic()
        self.stopping = threading.Event()
        self.thread = threading.Thread(target=self._watch, daemon=True)
        self.thread.start()

    def stop(self) -> None:
        self.stopping.set()
        self.thread.join()

    def _watch(self) -> None:
        on_terminal, shown = sys.stderr.isatty(), -float("inf")
        while True:
            self.waiting = {path: cost for path, cost in self.waiting.items() if not path.exists()}
            is_last = self.stopping.is_set() or not self.waiting
            if on_terminal:
                print(f"\r{self._line()}\033[K", end="\n" if is_last else "\r", file=sys.stderr, flush=True)
            elif is_last or time.monotonic() - shown >= LOG_SECONDS:
                print(self._line(), file=sys.stderr, flush=True)
                shown = time.monotonic()
            if is_last:
                return
            self.stopping.wait(max(1, len(self.waiting) / 500))

    def _line(self) -> str:
        done = max(0, self.cost - sum(self.waiting.values()))
        count = f"{self.records - len(self.waiting)} of {self.records} records"
        layout = f"simulating {{percentage:3.0f}}% |{{bar:20}}| {count}, {{elapsed}} gone, {{remaining}} left"
        return tqdm.format_meter(
            done, self.cost, time.monotonic() - self.began, ascii=" #", bar_format=layout
        )
