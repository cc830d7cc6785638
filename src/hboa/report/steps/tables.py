from pathlib import Path

from hboa.analysis.chapters import chapters_of
from hboa.analysis.derive import pooled
from hboa.experiments.manifest import Manifest
from hboa.report import layout


def run(folder: Path, chapter: str) -> dict[Path, bytes]:
    chapters = [
        {path.stem: path.read_bytes() for path in (folder / layout.chapter_tables(name)).glob("*.csv")}
        for name in chapters_of(Manifest.read(folder).study)
    ]
    return {layout.TABLES / f"{name}.csv": data for name, data in pooled(chapters).items()}
