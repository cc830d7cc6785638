"""What a notebook calls to show finished tables and figures."""

import base64
import json
import os
from collections.abc import Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import display

from hboa.analysis.tables import Tables
from hboa.analysis.verdicts import NOT_REPRODUCED
from hboa.analysis.words import number, with_interval
from hboa.experiments.assets import ROOT
from hboa.experiments.manifest import Manifest
from hboa.report import layout
from hboa.report.markup import TEMPLATES, from_markdown


class Page:
    """A chapter of the study that HBOA_STUDY_FOLDER names, or the whole study if no chapter is given."""

    def __init__(self, chapter: str = "") -> None:
        self.chapter = chapter
        self.folder = Path(os.environ.get(layout.FOLDER_VARIABLE, ROOT / "results" / "quick"))
        self.manifest = Manifest.read(self.folder)
        self.config = self.manifest.study
        self.tables = self.tables_of(chapter)

    def tables_of(self, chapter: str) -> Tables:
        return Tables(self.folder / layout.chapter_tables(chapter), self.folder / layout.TABLES)

    def show(self, block: str, *arguments: object) -> None:
        """One of the macros in templates/blocks.html."""
        _display(getattr(TEMPLATES.get_template("blocks.html").module, block)(*arguments))

    def heading(self, text: str, level: int = 3) -> None:
        self.show("heading", text, level)

    def text(self, text: str) -> None:
        if text:
            self.show("paragraph", text)

    def bullets(self, items: Iterable[str]) -> None:
        if lines := list(items):
            self.show("bullets", lines)

    def table(self, table: pd.DataFrame, caption: str) -> None:
        if not table.empty:
            rows = [
                [number(value) if isinstance(value, int | float) else value for value in row]
                for row in table.itertuples(index=False)
            ]
            self.show("table", list(table.columns), rows, caption)

    @cached_property
    def plates(self) -> dict[str, Any]:
        return json.loads((self.folder / layout.plate_index(self.chapter)).read_bytes())

    def figure(self, *names: str) -> None:
        """Several figures stand side by side. One that the study gave no data for is left out."""
        plates = [{"name": name, **self.plates[name]} for name in names if name in self.plates]
        for plate in plates:
            paths = [self.folder / layout.FIGURES / f"{panel}.svg" for panel in plate["panels"]]
            plate["images"] = [base64.b64encode(path.read_bytes()).decode() for path in paths]
        if plates:
            self.show("figures", plates)

    def claims(self, *claims: str) -> None:
        """Each claim's rows, with their estimates, rules and verdicts."""
        table = self.tables["claims"]
        for claim in claims:
            rows = table[table["claim"] == claim].to_dict("records")
            for row in rows:
                row["found"] = with_interval(row["estimate"], row["ci_low"], row["ci_high"])
            if rows:
                self.show("claim", rows)

    def failed_rows(self) -> pd.DataFrame:
        claims = self.tables["claims"]
        return claims[(claims["verdict"] == NOT_REPRODUCED) & (claims["role"] == "test")]

    def checks(self, checked: Mapping[str, str]) -> None:
        """What was checked, for those of the claims that this study does not reproduce."""
        failed = set(self.failed_rows()["claim"])
        if lines := [f"{claim}: {text}" for claim, text in checked.items() if claim in failed]:
            self.heading("What was checked for claims that are not reproduced")
            self.bullets(lines)

    def errata(self, year: str) -> None:
        sections = (ROOT / "docs" / "errata.md").read_text(encoding="utf-8").split("\n## ")
        section = next(section for section in sections if section.startswith(year))
        _display(from_markdown(section.partition("\n")[2]))


def _display(html: str) -> None:
    display({"text/html": str(html)}, raw=True)
