"""Which records were made by code that neither a study nor today's hboa uses."""

import re
from pathlib import Path

from hboa.errors import InputError
from hboa.experiments.manifest import MANIFEST, Manifest
from hboa.experiments.session import WORK
from hboa.experiments.study import STORE, Study


def obsolete(results: Path) -> list[Path]:
    """Folders of the store, one for each experiment and fingerprint."""
    if not (results / STORE).is_dir():
        raise InputError(f"{results}: no {STORE}/ here; name the folder that holds it, such as results")
    cells = Study.read("smoke").cells()  # it has a cell of every built-in kind
    for output in results.iterdir():
        unfinished = sorted(output.glob(f"{WORK}/*/{MANIFEST}"))[-1:]
        for manifest in [*output.glob(MANIFEST), *unfinished]:
            cells += Manifest.read(manifest.parent).cells
    used = {(cell.experiment, cell.fingerprint) for cell in cells}
    return [
        folder
        for folder in sorted((results / STORE).glob("*/*/"))
        if re.fullmatch("[0-9a-f]{16}", folder.name) and (folder.parent.name, folder.name) not in used
    ]
