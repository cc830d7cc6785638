import json
import sys

import pytest

from hboa.cli import main


@pytest.fixture(autouse=True)
def own_import_state(monkeypatch):
    """Loading a user's file changes where and how modules are found."""
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "path_hooks", list(sys.path_hooks))
    yield
    sys.path_importer_cache.clear()


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
        return path

    return write


@pytest.fixture
def hboa_run(capsys):
    def hboa_run(*arguments):
        assert main(["run", *map(str, arguments), "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return hboa_run
