import json
import re
from collections.abc import Iterator
from pathlib import Path

from markupsafe import Markup

from hboa.experiments.manifest import Manifest
from hboa.report import layout
from hboa.report.markup import TEMPLATES, from_markdown
from hboa.report.stages import notebooks_of


def run(folder: Path, chapter: str) -> dict[Path, bytes]:
    manifest = Manifest.read(folder)
    notebooks = [folder / layout.executed_notebook(name) for name in notebooks_of(manifest.study)]
    body = "\n".join(block for notebook in notebooks for block in _blocks(notebook))
    # Text is escaped, so every <h2> here is a heading of ours.
    _, *parts = re.split("<h2>(.*?)</h2>", body)
    sections = [(Markup(title), Markup(html)) for title, html in zip(parts[::2], parts[1::2], strict=True)]
    page = TEMPLATES.get_template("article.html").render(study=manifest.name, sections=sections)
    return {layout.ARTICLE: page.encode()}


def _blocks(notebook: Path) -> Iterator[str]:
    """The prose and what the code showed, without the code."""
    for cell in json.loads(notebook.read_bytes())["cells"]:
        if cell["cell_type"] == "markdown":
            yield from_markdown("".join(cell["source"]))
        for output in cell.get("outputs", []):
            yield "".join(output.get("data", {}).get("text/html", ""))
