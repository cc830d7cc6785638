"""A run on disk: one NumPy archive of arrays and a JSON header. Nothing in it is pickled."""

import json
import os
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from hboa.errors import InputError

_FORMAT = "hboa run 1"


def write(path: str | os.PathLike[str], state: dict[str, Any]) -> None:
    """Replace the file in one step, so that a crash leaves the earlier one."""
    arrays: dict[str, Any] = {}

    def stored(array: np.ndarray) -> dict[str, str]:
        name = str(len(arrays))
        arrays[name] = array
        return {"array": name}

    header = json.dumps({"format": _FORMAT, **state}, default=stored)
    temporary = Path(f"{os.fspath(path)}.{os.getpid()}.tmp")
    try:
        with temporary.open("wb") as file:
            np.savez(file, header=np.frombuffer(header.encode(), np.uint8), **arrays)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        raise InputError(f"{path}: cannot save the run: {error.strerror}") from error
    finally:
        temporary.unlink(missing_ok=True)


def read(path: str | os.PathLike[str]) -> dict[str, Any]:
    try:
        with Path(path).open("rb") as file:
            archive = np.lib.npyio.NpzFile(file)
            state = json.loads(
                archive["header"].tobytes(),
                object_hook=lambda item: archive[item["array"]] if "array" in item else item,
            )
    except OSError as error:
        raise InputError(f"{path}: cannot read the saved run: {error.strerror}") from None
    except (zipfile.BadZipFile, KeyError, ValueError, EOFError):
        raise InputError(f"{path}: this is not a saved run, or it is damaged; name another file") from None
    if state.pop("format", None) != _FORMAT:
        raise InputError(f"{path}: another version of hboa saved this run; name another file")
    return state
