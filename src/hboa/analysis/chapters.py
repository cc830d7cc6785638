"""The report's chapters. The workflow reads this on every start, so it imports nothing heavy."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Chapter(NamedTuple):
    """Each chapter has three files under its name.

    - analysis/NAME.py has `derive(results)`, which returns its tables by name.
    - figures/NAME.py has `draw(tables)`, which yields its plates.
    - notebooks/NAME.ipynb shows them.
    """

    name: str
    sections: tuple[str, ...]  # the chapter is built if the study has any of these


CHAPTERS = (
    Chapter("sporadic", ("sporadic",)),
    Chapter("sensitivity", ("sensitivity",)),
    Chapter("scalability", ("theory", "scalability")),
)


def chapters_of(config: Mapping[str, Any]) -> list[str]:
    return [
        chapter.name for chapter in CHAPTERS if any(config.get(key) is not None for key in chapter.sections)
    ]
