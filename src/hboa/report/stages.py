"""The stages from records to the article, and the receipts that say what each one wrote."""

import ast
import hashlib
import importlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hboa.analysis.chapters import chapters_of
from hboa.experiments.assets import ROOT
from hboa.experiments.files import write_atomically
from hboa.experiments.fingerprint import PACKAGE
from hboa.report.layout import SCRATCH

FRONT, BACK = "verdicts", "closing"  # the notebooks on either side of the chapters
_TEMPLATES = Path(__file__).with_name("templates")


@dataclass(frozen=True)
class Stage:
    step: str  # a module of hboa.report.steps
    chapter: str = ""

    @property
    def name(self) -> str:
        return f"{self.step}-{self.chapter}".rstrip("-")

    def marker(self, folder: Path) -> Path:
        """Written last, so the stage is whole if this exists."""
        return folder / SCRATCH / f"{self.name}.done"

    def sources(self) -> list[str | Path]:
        """The modules and files whose edit makes this stage's output stale."""
        found: list[str | Path] = ["hboa.report.__main__", f"hboa.report.steps.{self.step}"]
        if self.step in ("analysis", "figures"):
            found.append(f"hboa.{self.step}.{self.chapter}")
        elif self.step == "notebook":
            notebook = ROOT / "notebooks" / f"{self.chapter}.ipynb"
            found += [notebook, *_imported_by(notebook), _TEMPLATES / "blocks.html"]
            found += [ROOT / "docs" / "errata.md"] * (b"page.errata" in notebook.read_bytes())
        elif self.step == "article":
            found += sorted(_TEMPLATES.glob("article.*"))
        return found

    def run(self, folder: Path) -> None:
        self.marker(folder).unlink(missing_ok=True)
        files = importlib.import_module(f"hboa.report.steps.{self.step}").run(folder, self.chapter)
        self.discard(folder)
        receipt = {path.as_posix(): hashlib.sha256(data).hexdigest() for path, data in files.items()}
        write_atomically(self._receipt_path(folder), json.dumps(receipt, indent=1).encode())
        for path, data in files.items():
            write_atomically(folder / path, data)
        self.marker(folder).touch()

    def discard(self, folder: Path) -> None:
        """Remove what this stage last wrote, and nothing that a user put beside it."""
        self.marker(folder).unlink(missing_ok=True)
        for name in self.receipt(folder):
            (folder / name).unlink(missing_ok=True)
        self._receipt_path(folder).unlink(missing_ok=True)

    def is_intact(self, folder: Path) -> bool:
        receipt = self.receipt(folder)
        return bool(receipt) and all(
            (folder / name).is_file() and hashlib.sha256((folder / name).read_bytes()).hexdigest() == digest
            for name, digest in receipt.items()
        )

    def _receipt_path(self, folder: Path) -> Path:
        return self.marker(folder).with_suffix(".json")

    def receipt(self, folder: Path) -> dict[str, str]:
        try:
            receipt = json.loads(self._receipt_path(folder).read_bytes())
        except (FileNotFoundError, ValueError):
            return {}
        inside = folder.resolve()  # the folder may have come from someone else
        return {
            name: digest for name, digest in receipt.items() if inside in (folder / name).resolve().parents
        }


def _imported_by(notebook: Path) -> Iterator[str]:
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            for node in ast.walk(ast.parse("".join(cell["source"]))):
                if isinstance(node, ast.Import | ast.ImportFrom):
                    start = getattr(node, "module", "")
                    yield from filter(
                        _is_module, [start, *(f"{start}.{each.name}".lstrip(".") for each in node.names)]
                    )


def _is_module(name: str) -> bool:
    return name.startswith("hboa.") and PACKAGE.parent.joinpath(*name.split(".")).with_suffix(".py").is_file()


def notebooks_of(study: Mapping[str, Any]) -> list[str]:
    return [FRONT, *chapters_of(study), BACK]


def plan(study: Mapping[str, Any]) -> dict[Stage, list[Stage]]:
    """Each stage with those that it reads from, in an order that they can run in."""
    records, tables = Stage("records"), Stage("tables")
    analyses = [Stage("analysis", chapter) for chapter in chapters_of(study)]
    stages = {records: [], **{analysis: [records] for analysis in analyses}, tables: [records, *analyses]}
    for analysis in analyses:
        figures = Stage("figures", analysis.chapter)
        stages[figures] = [analysis]
        # The 2005 chapter quotes the sensitivity study when it says what was checked.
        quoted = [
            other for other in analyses if (analysis.chapter, other.chapter) == ("sporadic", "sensitivity")
        ]
        stages[Stage("notebook", analysis.chapter)] = [figures, *quoted]
    stages |= {Stage("notebook", name): [tables] for name in (FRONT, BACK)}
    return stages | {Stage("article"): [Stage("notebook", name) for name in notebooks_of(study)]}


def discard_others(folder: Path, stages: Mapping[Stage, object]) -> None:
    """Remove the files of chapters that the study no longer has."""
    for receipt in (folder / SCRATCH).glob("*.json"):
        if (stage := Stage(*receipt.stem.split("-", 1))) not in stages:
            stage.discard(folder)
