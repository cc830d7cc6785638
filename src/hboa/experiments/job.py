"""A workflow job: simulate the missing repeats of some cells into the store, one record at a time."""

import contextlib
import fcntl
import json
import os
import signal
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from hboa.errors import InputError
from hboa.experiments.cell import Cell, Json
from hboa.experiments.files import TEMPORARY_SUFFIX
from hboa.experiments.fingerprint import fingerprint
from hboa.experiments.manifest import restore
from hboa.experiments.provenance import provenance
from hboa.experiments.store import Record, Store, record_address
from hboa.kernels.jit import warm_up


def simulate(cell: Cell, repeat: int, origin: Json) -> Record:
    seed = cell.repeat_seed(repeat)
    began = time.process_time()
    result, seconds = cell.kind.simulate(cell, seed)
    seconds = seconds | {"total": time.process_time() - began}
    return Record(
        address=record_address(cell, repeat),
        parameters=cell.parameters,
        repeat=repeat,
        seed=seed,
        result=result,
        seconds={name: float(f"{value:.3g}") for name, value in seconds.items()},
        provenance=origin,
    )


def fill(store: Store, cell: Cell, origin: Json) -> None:
    with _turn(store.folder / cell.address):
        for repeat in range(cell.repeats):
            if not store.holds(cell, repeat):
                record = simulate(cell, repeat, origin)
                if fingerprint(cell.code) != cell.fingerprint:
                    raise InputError("its code changed during the run; run the study again")
                store.write(record)
                print(f"simulated {record.address} ({cell}) in {record.seconds['total']} s", flush=True)


@contextlib.contextmanager
def _turn(folder: Path) -> Iterator[None]:
    """Wait for any duplicate job on this cell. Where a file system has no locks, both write equal results."""
    folder.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        with contextlib.suppress(OSError):
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            for abandoned in folder.glob(f".*{TEMPORARY_SUFFIX}"):
                abandoned.unlink()
        yield
    finally:
        os.close(descriptor)


def main(order: Path) -> int:
    fields = json.loads(order.read_bytes())
    store, origin = Store(Path(os.path.normpath(order.parent.resolve() / fields["store"]))), provenance()
    warm_up()
    for cell in [restore(cell, order.parent) for cell in fields["cells"]]:
        try:
            fill(store, cell, origin)
        except (InputError, OSError) as error:
            print(f"hboa: {cell}: {error}", file=sys.stderr)
            return 1
    return 0


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C needs no traceback, and no tidying
    raise SystemExit(main(Path(sys.argv[1])))
