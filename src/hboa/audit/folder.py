"""A folder of results that anyone may have made: finished, published, saved or still running."""

from pathlib import Path

from hboa.errors import InputError
from hboa.experiments.cell import Cell
from hboa.experiments.manifest import MANIFEST, Manifest, Results
from hboa.experiments.session import WORK
from hboa.experiments.store import ARCHIVE, Archive, Record, Store, record_address

UNFINISHED = "unfinished"  # the subfolder of a save, which no report can be built from
PARTS = "*.jsonl.xz"
SHARED_STORE = Manifest.records
# What reading another person's JSON as ours can raise.
MALFORMED = (ArithmeticError, AttributeError, LookupError, StopIteration, TypeError, ValueError)


class DamageError(InputError):
    """The folder holds results, but they cannot be read."""


class Parts(Archive):
    """Several archives, read as one."""

    def __init__(self, paths: list[Path]) -> None:
        parts = [Archive(path) for path in paths]
        self.lines = [line for part in parts for line in part.lines]
        self.by_address = {address: line for part in parts for address, line in part.by_address.items()}


class Folder(Results):
    """Each record is parsed once. With `newest`, a run in progress hides the last finished one."""

    def __init__(self, folder: Path, newest: bool = False) -> None:
        self.folder = folder
        self._records: dict[str, Record] = {}
        drafts = sorted(folder.glob(f"{WORK}/*/{MANIFEST}"))[-1:]
        own = [path for path in (folder / MANIFEST, folder / UNFINISHED / MANIFEST) if path.is_file()]
        if not (found := drafts + own if newest else own + drafts):
            raise InputError(f"{folder}: no {MANIFEST} here; name a study's folder, such as results/quick")
        home = found[0].parent
        self.is_finished = home == folder
        try:
            self.manifest = Manifest.read(home)
            if home == folder / UNFINISHED:
                self.source = Parts(sorted(home.glob(PARTS)))
            elif self.manifest.records == ARCHIVE:
                self.source = Archive(folder / ARCHIVE)
            elif self.manifest.records == SHARED_STORE:
                self.source = Store(folder / SHARED_STORE)
            else:
                raise InputError(f"{found[0]}: records must be {SHARED_STORE} or {ARCHIVE}")
        except (InputError, OSError) as error:
            raise DamageError(str(error)) from None

    def record(self, cell: Cell, repeat: int) -> Record:
        if (address := record_address(cell, repeat)) not in self._records:
            self._records[address] = super().record(cell, repeat)
        return self._records[address]


def plain(text: object) -> str:
    """One line, in which a folder's text can neither steer the terminal nor leave a shell comment."""
    return "".join(sign if sign.isprintable() else ascii(sign)[1:-1] for sign in str(text))
