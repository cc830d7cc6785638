"""`python -m hboa.report FOLDER [STEP [CHAPTER]]` runs one stage, or all of them in turn."""

import sys
from pathlib import Path

from hboa.errors import InputError
from hboa.experiments.manifest import Manifest
from hboa.report.stages import Stage, plan


def build(folder: Path) -> None:
    for stage in plan(Manifest.read(folder).study):
        stage.run(folder)


def main(folder: str, *stage: str) -> None:
    try:
        if stage:
            Stage(*stage).run(Path(folder))
        else:
            build(Path(folder))
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main(*sys.argv[1:])
