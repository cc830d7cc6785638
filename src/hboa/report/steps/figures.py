import importlib
import json
import re
from pathlib import Path

from hboa.analysis.names import unmarked
from hboa.analysis.tables import Tables
from hboa.figures import style
from hboa.report import layout


def run(folder: Path, chapter: str) -> dict[Path, bytes]:
    style.use_style()
    tables = Tables(folder / layout.chapter_tables(chapter), folder / layout.TABLES)
    files: dict[Path, bytes] = {}
    index, gallery = {}, layout.gallery(chapter)
    for plate in importlib.import_module(f"hboa.figures.{chapter}").draw(tables):
        panels = style.rendered(plate)
        index[plate.name] = {"title": plate.title, "caption": plate.caption, "panels": list(panels)}
        for name, formats in panels.items():
            files |= {layout.FIGURES / f"{name}.{suffix}": data for suffix, data in formats.items()}
            files[gallery / f"{name}.svg"] = formats["svg"]
            files[gallery / f"{name}.txt"] = _as_rst(f"{plate.title}: {plate.caption}").encode()
    (folder / gallery).mkdir(parents=True, exist_ok=True)
    return files | {layout.plate_index(chapter): json.dumps(index, indent=1).encode()}


def _as_rst(text: str) -> str:
    """One paragraph, with every sign escaped so that none of it is markup."""
    return re.sub(r"([^\w\s]|_)", r"\\\1", " ".join(unmarked(text).split()))
