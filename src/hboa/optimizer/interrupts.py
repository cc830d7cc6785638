"""Ctrl-C stops a user's code at once, and ours only between steps, so that a run's state stays whole."""

import signal
import threading
from collections.abc import Callable
from typing import Any


class HeldInterrupts:
    """Within it, Ctrl-C waits for the next `allow` or for the end. A second Ctrl-C does not wait."""

    def __init__(self) -> None:
        self._waiting = self._allowed = self._installed = False
        self.forced = False  # whether a second one has cut into a step

    def __enter__(self) -> "HeldInterrupts":
        is_main = threading.current_thread() is threading.main_thread()
        self._installed = is_main and signal.getsignal(signal.SIGINT) is signal.default_int_handler
        if self._installed:
            signal.signal(signal.SIGINT, self._handle)
        return self

    def __exit__(self, kind: Any, *_: Any) -> None:
        if self._installed:
            signal.signal(signal.SIGINT, signal.default_int_handler)
        if self._waiting and kind is None:
            raise KeyboardInterrupt

    def allow(self, function: Callable[..., Any], *arguments: Any) -> Any:
        try:
            self._allowed = True
            if self._waiting:
                raise KeyboardInterrupt
            return function(*arguments)
        finally:
            self._allowed = False

    def _handle(self, *_: Any) -> None:
        if self._allowed or self._waiting:
            self.forced = not self._allowed
            raise KeyboardInterrupt
        self._waiting = True
