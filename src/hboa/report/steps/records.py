from pathlib import Path

from hboa.analysis.records import record_tables
from hboa.analysis.tables import encoded
from hboa.experiments.manifest import Results
from hboa.report import layout
from hboa.report.stages import discard_others, plan


def run(folder: Path, chapter: str) -> dict[Path, bytes]:
    results = Results(folder)
    discard_others(folder, plan(results.manifest.study))
    return {layout.TABLES / f"{name}.csv": data for name, data in encoded(record_tables(results)).items()}
