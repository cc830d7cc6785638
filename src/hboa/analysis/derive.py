"""All of a study's tables, from its manifest and records alone."""

import importlib
from pathlib import Path

import pandas as pd

from hboa.analysis import fits, verdicts
from hboa.analysis.chapters import chapters_of
from hboa.analysis.records import record_tables
from hboa.analysis.results import Results
from hboa.analysis.tables import encoded, parse_table
from hboa.experiments import manifest

POOLED = {"claims": verdicts.COLUMNS, "fits": fits.COLUMNS}  # every chapter adds its rows to these
MACHINE_DEPENDENT = ("timings",)


def derive_tables(folder: Path | manifest.Results) -> dict[str, bytes]:
    """The bytes of each file in tables/, by its name without .csv. Nothing is written."""
    records = folder if isinstance(folder, manifest.Results) else manifest.Results(folder)
    shared = encoded(record_tables(records))
    chapters = chapters_of(records.manifest.study)
    return shared | pooled([chapter_tables(name, records, shared["bisections"]) for name in chapters])


def chapter_tables(chapter: str, records: manifest.Results, bisections: bytes) -> dict[str, bytes]:
    module = importlib.import_module(f"hboa.analysis.{chapter}")
    tables = module.derive(Results(records, parse_table(bisections)))
    for name, columns in POOLED.items():
        tables[name] = tables.get(name, pd.DataFrame()).reindex(columns=columns)
    return encoded(tables)


def pooled(chapters: list[dict[str, bytes]]) -> dict[str, bytes]:
    """The chapters' tables together."""
    tables = {name: f"{','.join(columns)}\n".encode() for name, columns in POOLED.items()}
    for chapter in chapters:
        for name, data in chapter.items():
            tables[name] = tables[name] + data.partition(b"\n")[2] if name in POOLED else data
    return tables
