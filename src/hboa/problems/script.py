"""Objectives in users' Python files: importing them afresh, and finding the code that they depend on."""

import ast
import importlib.util
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from importlib import machinery
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from hboa.errors import InputError

_OWN_FOLDER = Path(__file__).resolve().parents[1]


class _SourceLoader(machinery.SourceFileLoader):
    """Ignores bytecode, which Python trusts after an edit that keeps a file's size and second."""

    def get_code(self, fullname: str) -> CodeType:
        return self.source_to_code(self.get_data(self.path), self.path)


def _is_local(path: Path) -> bool:
    path = path.resolve()
    installed = {"site-packages", "dist-packages"} & set(path.parts)
    standard = path.is_relative_to(Path(sysconfig.get_path("stdlib")).resolve())
    return not (installed or standard or path.is_relative_to(_OWN_FOLDER))


def _local_finder(folder: str) -> machinery.FileFinder:
    if not (Path(folder).is_dir() and _is_local(Path(folder))):
        raise ImportError  # leaves the folder to Python's own hooks
    extensions = (machinery.ExtensionFileLoader, machinery.EXTENSION_SUFFIXES)
    return machinery.FileFinder(folder, extensions, (_SourceLoader, machinery.SOURCE_SUFFIXES))


def _import(path: Path) -> ModuleType:
    """Run the file as `python FILE` would, beside its neighbours, but not as `__main__`."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    if _local_finder not in sys.path_hooks:
        sys.path_hooks.insert(0, _local_finder)
    sys.path_importer_cache.clear()
    folder = path.resolve().parent
    sys.path[:] = [str(folder), *(entry for entry in sys.path if entry != str(folder))]
    for name, module in list(sys.modules.items()):  # an edited helper, or another objective's namesake
        if isinstance(module, ModuleType) and isinstance(vars(module).get("__loader__"), _SourceLoader):
            del sys.modules[name]
    loader = _SourceLoader(f"_objective_{path.stem}", str(path.resolve()))
    spec = importlib.util.spec_from_loader(loader.name, loader)
    assert spec is not None
    module = sys.modules[loader.name] = importlib.util.module_from_spec(spec)
    try:
        loader.exec_module(module)
    except Exception as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == loader.path]
        place = f"{path}, line {frames[-1].lineno}" if frames else path
        raise InputError(f"{place}: importing it raised {type(error).__name__}: {error}") from error
    return module


def function_in(path: Path, name: str) -> Any:
    module = _import(path)
    if not callable(getattr(module, name, None)):
        names = [key for key, item in vars(module).items() if callable(item) and not key.startswith("_")]
        raise InputError(f"{path} has no function {name!r}; it has {', '.join(names) or 'none'}")
    return getattr(module, name)


def local_sources(path: Path) -> list[Path]:
    """The file, then each module that it imports, however indirectly, and that is not installed."""
    _import(path)  # it may extend sys.path
    found = [path.resolve()]
    for source in found:
        if source.suffix == ".py":
            for module in _imported_by(source):
                if module not in found and _is_local(module):
                    found.append(module)
    return found


def _imported_by(source: Path) -> Iterator[Path]:
    for node in ast.walk(ast.parse(source.read_bytes(), str(source))):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _files_of(alias.name, sys.path)
        elif isinstance(node, ast.ImportFrom):
            folders = [str(source.parents[node.level - 1])] if node.level else sys.path
            for alias in node.names:
                yield from _files_of(f"{node.module or ''}.{alias.name}".strip("."), folders)


def _files_of(name: str, folders: list[str]) -> Iterator[Path]:
    """The files of a dotted name's packages and module, found without running them."""
    for part in name.split("."):
        spec = machinery.PathFinder.find_spec(part, folders)
        if spec is None:
            return
        if spec.origin:
            yield Path(spec.origin).resolve()
        # A namespace package's path would look itself up again in sys.path.
        folders = [str(Path(folder, part)) for folder in folders] if spec.submodule_search_locations else []
