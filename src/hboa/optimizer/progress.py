"""A line on stderr that shows how a long run is going."""

import sys
import time
from collections.abc import Callable

_QUIET_SECONDS = 2
_TERMINAL_SECONDS = 0.25
_LOG_SECONDS = 10


class Progress:
    """A terminal or a notebook gets one line, rewritten. A log gets a new line now and then."""

    def __init__(self, describe: Callable[[], str], shown: bool | None) -> None:
        self._describe = describe
        self._rewrites = "ipykernel" in sys.modules or bool(sys.stderr and sys.stderr.isatty())
        self._start = time.monotonic()
        self._due = self._start + _QUIET_SECONDS if shown or (shown is None and self._rewrites) else None
        self._width = 0

    def update(self, now: float) -> None:
        if self._due is None or now < self._due:
            return
        self._due = now + (_TERMINAL_SECONDS if self._rewrites else _LOG_SECONDS)
        line = f"{now - self._start:.0f} s: {self._describe()}"
        if self._rewrites:
            self._width = max(self._width, len(line))
            print(f"\r{line:{self._width}}", end="", file=sys.stderr, flush=True)
        else:
            print(line, file=sys.stderr, flush=True)

    def close(self) -> None:
        if self._width:
            print(f"\r{'':{self._width}}\r", end="", file=sys.stderr, flush=True)
