from pathlib import Path

from hboa.analysis.derive import chapter_tables
from hboa.experiments.manifest import Results
from hboa.report import layout


def run(folder: Path, chapter: str) -> dict[Path, bytes]:
    tables = chapter_tables(
        chapter, Results(folder), (folder / layout.TABLES / "bisections.csv").read_bytes()
    )
    return {layout.chapter_tables(chapter) / f"{name}.csv": data for name, data in tables.items()}
