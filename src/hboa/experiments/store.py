"""Records, and the two places that hold them: a store of one file each, or one compressed archive."""

import hashlib
import json
import lzma
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from hboa.errors import InputError
from hboa.experiments.cell import Cell, Json
from hboa.experiments.files import write_atomically
from hboa.experiments.seeds import canonical

FORMAT = 1
ARCHIVE = "records.jsonl.xz"

_LINE = b'{"checksum":"%b","record":%b}\n'
_BODY_START = len(b'{"checksum":"","record":') + 32
_ADDRESS_START = _BODY_START + len(b'{"address":"')


@dataclass(frozen=True, kw_only=True)
class Record:
    """One repeat of one cell. Only `seconds` and `provenance` differ between machines."""

    address: str  # the cell's address, a slash and the repeat
    format: int = FORMAT
    parameters: Json
    repeat: int
    seed: int
    result: Json
    seconds: dict[str, float]  # of CPU: "total", and whatever else the experiment timed
    provenance: Json

    def encode(self) -> bytes:
        return _with_checksum(canonical(vars(self)))

    @staticmethod
    def decode(line: bytes) -> "Record":
        return Record(**json.loads(line)["record"])


def _with_checksum(body: bytes) -> bytes:
    return _LINE % (hashlib.sha256(body).hexdigest()[:32].encode(), body)


def _address_in(line: bytes) -> str:
    return line[_ADDRESS_START : line.find(b'"', _ADDRESS_START)].decode("ascii", "replace")


def record_address(cell: Cell, repeat: int) -> str:
    return f"{cell.address}/{repeat}"


def fault(line: bytes | None, address: str) -> str | None:
    """What is wrong with a stored line, if anything. It parses no JSON, so a whole store takes a moment."""
    if line is None:
        return "is missing"
    if line != _with_checksum(line[_BODY_START:-2]):
        return "does not match its checksum"
    if _address_in(line) != address:
        return "holds another record"
    return None


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def path(self, address: str) -> Path:
        return self.folder / f"{address}.json"

    def line(self, address: str) -> bytes | None:
        try:
            return self.path(address).read_bytes()
        except FileNotFoundError:
            return None

    def holds(self, cell: Cell, repeat: int) -> bool:
        address = record_address(cell, repeat)
        return fault(self.line(address), address) is None

    def write(self, record: Record) -> None:
        write_atomically(self.path(record.address), record.encode())


class Archive:
    def __init__(self, path: Path) -> None:
        try:
            self.lines = lzma.decompress(path.read_bytes()).splitlines(keepends=True)
        except (OSError, lzma.LZMAError) as error:
            raise InputError(f"{path}: cannot read the records ({error}); restore this file") from None
        self.by_address = {_address_in(line): line for line in self.lines}

    def line(self, address: str) -> bytes | None:
        return self.by_address.get(address)

    @staticmethod
    def write(path: Path, records: Iterable[Record]) -> None:
        unique = {record.address: record.encode() for record in records}
        write_atomically(path, lzma.compress(b"".join(unique.values()), preset=9))
