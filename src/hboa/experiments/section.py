"""What the sections of a study file have in common."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from hboa.experiments.cell import Cell

Count = Annotated[int, Field(strict=True, ge=1)]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class Section(Model):
    """Validators and `cells` refuse input with InputError("key: the fix"); the study adds the keys above."""

    def cells(self, folder: Path) -> Iterable[Cell]:
        """What to simulate. Paths in the section start at `folder`."""
        raise NotImplementedError
