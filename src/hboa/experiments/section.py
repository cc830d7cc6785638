"""What the sections of a study file have in common."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from hboa.errors import InputError
from hboa.experiments.cell import Cell

Count = Annotated[int, Field(strict=True, ge=1)]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Section(Model):
    """Validators and `cells` refuse input with InputError("key: the fix"); the study adds the keys above."""

    def cells(self, folder: Path) -> Iterable[Cell]:
        """What to simulate. Paths in the section start at `folder`."""
        raise NotImplementedError


@contextmanager
def under(key: str) -> Iterator[None]:
    """Lead any refusal with this key of the study file."""
    try:
        yield
    except InputError as error:
        raise InputError(keyed(key, str(error))) from None


def keyed(key: str, message: str) -> str:
    leads_with_key = re.match(
        r"(problems|variants|boa|hboa)\.|(?!size:)[a-z_]+(\.[a-z_]+)*: (?!no such file)", message
    )
    return f"{key}{'.' if leads_with_key else ': '}{message}" if key else message
