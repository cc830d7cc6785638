"""A workflow job: simulate the missing repeats of some cells into the store, one record at a time."""

import contextlib
import fcntl
import json
import os
import sys
import time
from collections.abc import Iterator
from pathlib import Path

from hboa.errors import InputError
from hboa.experiments.cell import Cell, Json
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
                    raise InputError(f"the code behind {cell} changed during the run; run the study again")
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
        yield
    finally:
        os.close(descriptor)


def main(order: Path) -> int:
    fields = json.loads(order.read_bytes())
    store, origin = Store(Path(os.path.normpath(order.parent.resolve() / fields["store"]))), provenance()
    warm_up()
    try:
        for cell in fields["cells"]:
            fill(store, restore(cell, order.parent), origin)
    except (InputError, OSError) as error:
        print(f"hboa: {error}", file=sys.stderr)
        return 1
    return 0


if __name__ == "__main__":
    raise SystemExit(main(Path(sys.argv[1])))
