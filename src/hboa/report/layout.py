"""Where the stages keep their files, within a study's folder."""

from pathlib import Path

TABLES, FIGURES, ARTICLE = Path("tables"), Path("figures"), Path("report/index.html")
SCRATCH = Path(".stages")
FOLDER_VARIABLE = "HBOA_STUDY_FOLDER"  # tells a notebook which study to show


def chapter_tables(chapter: str) -> Path:
    return SCRATCH / chapter / "tables"


def plate_index(chapter: str) -> Path:
    return SCRATCH / chapter / "plates.json"


def gallery(chapter: str) -> Path:
    """A chapter's panels and their captions, as `snakemake --report` wants them."""
    return SCRATCH / chapter / "gallery"


def executed_notebook(name: str) -> Path:
    return ARTICLE.parent / "notebooks" / f"{name}.ipynb"
