"""An instance file as an array of numbers, each with its line, so that any error can name one."""

import bz2
import gzip
import lzma
import re
import warnings
import zlib
from pathlib import Path
from typing import Any, NoReturn

import numpy as np

from hboa.errors import InputError

OPENERS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
MAX_CHARACTERS = 2**30

_COMMENT = re.compile(r"\n[ \t]*[c#].*")
_INTEGER = re.compile(r"[-+]?[0-9]+")
_DECIMAL = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]+)?")


class Text:
    """A file in lower case, without its comments. `body` opens with a newline, so line k follows the k-th."""

    def __init__(self, path: Path) -> None:
        self.path = path
        opener = OPENERS.get(path.suffix.lower(), open)
        try:
            with opener(path, "rt", encoding="utf-8-sig", errors="replace") as file:
                content = file.read(MAX_CHARACTERS + 1)
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise InputError(f"{path}: cannot read it: {getattr(error, 'strerror', None) or error}") from None
        if len(content) > MAX_CHARACTERS:
            raise InputError(f"{path}: an instance may hold at most 1 GiB of text")
        if "\0" in content:
            raise InputError(f"{path}: this is not plain text; save it as UTF-8")
        self.body = _COMMENT.sub("\n", "\n" + content.lower().replace("\xa0", " "))

    def fail(self, line: int, message: str) -> NoReturn:
        raise InputError(f"{self.path}, line {line}: {message}")

    def first_lines(self, count: int) -> list[tuple[int, list[str]]]:
        """The line number and the words of the first lines that hold any."""
        matches = zip(range(count), re.finditer(r"\S.*", self.body), strict=False)
        return [(self.body.count("\n", 0, match.start()), match[0].split()) for _, match in matches]

    def take_line(self, missing: str) -> tuple[int, list[str]]:
        """Remove the first line that holds words, and return it."""
        lines = self.first_lines(1)
        if not lines:
            self.fail(self.last_line(), f"the file ends before {missing}")
        self.body = re.sub(r"\S.*", "", self.body, count=1)
        return lines[0]

    def last_line(self) -> int:
        return max(1, self.body.rstrip().count("\n"))

    def count(self, line: int, word: str, what: str, low: int = 0, high: int = 2**64) -> int:
        if not re.fullmatch(r"\+?[0-9]{1,30}", word) or not low <= int(word) <= high:
            bounds = f" from {low} to {high}" if high < 2**64 else ""
            self.fail(line, f"{what} must be a whole number{bounds}, not {word[:30]!r}")
        return int(word)

    def numbers(self, decimals: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Every remaining number and its line. Integers beyond 64 bits come back as the largest int64."""
        data = self.body.encode()
        characters = np.frombuffer(data, np.uint8)
        in_word = characters > ord(" ")
        starts = np.flatnonzero(in_word[1:] > in_word[:-1])
        words_before = np.searchsorted(starts, np.flatnonzero(characters == ord("\n")))
        words_in = np.diff(words_before, append=len(starts))
        lines = np.repeat(np.arange(1, len(words_in) + 1, dtype=np.int32), words_in)
        if not len(starts):
            return np.zeros(0, np.int64), lines
        others = data.translate(None, b"0123456789+- \t\n\f\v")
        bare_sign = data.rstrip().endswith((b"-", b"+"))  # NumPy would read it as 0
        if not bare_sign and not (others.translate(None, b".e") if decimals else others):
            with warnings.catch_warnings(action="error"):
                try:
                    values = np.fromstring(data, np.float64 if others else np.int64, sep=" ")
                except (ValueError, DeprecationWarning):
                    pass
                else:
                    if len(values) == len(starts):
                        return values, lines
        self._fail_at_first_bad_word(decimals)

    def _fail_at_first_bad_word(self, decimals: bool) -> NoReturn:
        number = (_DECIMAL if decimals else _INTEGER).pattern
        bad = re.search(rf"(?a)(?<!\S)(?!(?:{number})(?!\S))\S+", self.body)
        assert bad is not None
        expected = "a number" if decimals else "a whole number"
        self.fail(self.body.count("\n", 0, bad.start()), f"{bad[0][:30]!r} is not {expected}")

    def check_count(self, lines: np.ndarray, stated: int, header: int, what: str) -> None:
        """Compare the items found on `lines` with the number that the line `header` states."""
        if len(lines) < stated:
            ending = f"the file ends after {len(lines)} of the {stated} {what} that line {header} states"
            self.fail(max(header, self.last_line()), ending)
        if len(lines) > stated:
            self.fail(lines[stated], f"more than the {stated} {what} that line {header} states")

    def refuse(self, bad: np.ndarray, lines: np.ndarray, message: str) -> None:
        """Fail at the first item that is marked bad."""
        if bad.any():
            self.fail(lines[bad.argmax()], message)
