"""A hash of what code does: its syntax trees, without comments, docstrings, layout or paths."""

import ast
import functools
import hashlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from hboa.errors import InputError

PACKAGE = Path(__file__).resolve().parents[1]


def fingerprint(sources: Iterable[str | Path]) -> str:
    """Of modules of hboa, with all that they import from it, and of single files."""
    sources = list(sources)
    files = _closure([source for source in sources if isinstance(source, str)])
    files += [source for source in sources if isinstance(source, Path)]
    return hashlib.sha256(b"".join(_read(path)[0] for path in files)).hexdigest()[:16]


def _closure(names: list[str]) -> list[Path]:
    """A package that is named stands for all its modules; one that is imported, for its `__init__`."""
    found = [path for name in names for path in sorted(_place(name).rglob("*.py")) or [_file(name)]]
    for path in found:
        for name in _read(path)[1]:
            if (imported := _file(name)) not in found and imported.is_file():
                found.append(imported)
    return sorted(set(found))


def _place(name: str) -> Path:
    return PACKAGE.parent.joinpath(*name.split("."))


@functools.cache
def _file(name: str) -> Path:
    return _place(name) / "__init__.py" if _place(name).is_dir() else _place(name).with_suffix(".py")


def _read(path: Path) -> tuple[bytes, tuple[str, ...]]:
    """A file's digest, and the names that it imports from hboa."""
    try:
        content = path.read_bytes()
        if path.suffix != ".py":
            return hashlib.sha256(content).digest(), ()
        return _parsed(content)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}") from None


@functools.cache
def _parsed(source: bytes) -> tuple[bytes, tuple[str, ...]]:
    imports: list[str] = []
    words: list[str] = []

    def spell(node: Any) -> None:
        """Unlike `ast.dump`, this leaves out the empty parts that newer Pythons add."""
        if isinstance(node, ast.Constant):
            words.append(ascii(node.value))
        elif isinstance(node, ast.AST):
            if isinstance(node, ast.Import | ast.ImportFrom):
                imports.extend(_imported(node))
            words.append(f"{type(node).__name__}(")
            for name in sorted(node._fields):
                value = getattr(node, name, None)
                if isinstance(value, list):
                    value = [item for item in value if not _is_inert(item, node)]
                if value is not None and value != []:
                    words.append(f"{name}=")
                    spell(value)
            words.append(")")
        elif isinstance(node, list):
            for item in node:
                spell(item)
        else:
            words.append(ascii(node))

    spell(ast.parse(source))
    return hashlib.sha256(" ".join(words).encode()).digest(), tuple(imports)


def _is_inert(node: Any, parent: ast.AST) -> bool:
    """A docstring, or an empty piece of an f-string."""
    if isinstance(parent, ast.JoinedStr):
        return isinstance(node, ast.Constant) and node.value == ""
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _imported(node: ast.Import | ast.ImportFrom) -> Iterator[str]:
    names = [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        names = [str(node.module), *(f"{node.module}.{name}" for name in names)]
    return (name for name in names if name.startswith("hboa."))
