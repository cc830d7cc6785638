"""The checkout's own published/ folder, against today's code."""

import re
from pathlib import Path

import pytest

from hboa.analysis.tables import Tables
from hboa.analysis.verdicts import VERDICTS, overall
from hboa.audit import outputs, replay
from hboa.audit.folder import Folder
from hboa.audit.records import Examination
from hboa.experiments.seeds import canonical

PUBLISHED = Path(__file__).parents[2] / "published"
RUNS_OF_A_KIND = 2


@pytest.fixture(scope="module")
def published():
    return Examination(Folder(PUBLISHED))


def kind_of(cell):
    """What decides which code a run passes through: problem, settings, and rows of one word or more."""
    problem = cell.labels.get("problem")
    settings = cell.parameters.get("settings", {})
    settings = settings | {"t_sb": settings.get("t_sb", 1) > 1}
    return cell.experiment, problem, canonical(settings), cell.labels["size"] > 64


def test_a_cheap_sample_of_every_kind_of_run_replays(published):
    kinds = {}
    for held in published.sound.values():
        kinds.setdefault(kind_of(held.cell), {}).setdefault(held.cell.address, []).append(held)
    assert kinds
    sample = []
    for cells in kinds.values():
        cheapest = min(cells.values(), key=lambda held: sum(each.record.seconds["total"] for each in held))
        sample += replay.drawn(replay.runs_in(cheapest), RUNS_OF_A_KIND, seed=1)
    assert list(replay.replay_faults(sample)) == []


def test_its_records_are_sound_and_its_tables_follow(published):
    assert published.all_faults() == []
    faults = [*outputs.table_faults(published.folder), *outputs.checksum_faults(published.folder)]
    assert faults == [], "if the analysis changed on purpose, run `hboa publish published`"


def test_the_readme_gives_its_verdicts():
    readme = (PUBLISHED.parent / "README.md").read_text(encoding="utf-8")
    stated = {
        claim: verdict
        for verdict in VERDICTS
        for row in re.findall(rf"^\| {verdict.capitalize()} \|.*", readme, re.MULTILINE)
        for claim in re.findall(r"\b[SB]\d+\b", row)
    }
    claims = Tables(PUBLISHED / "tables")["claims"].query("role == 'test'")
    assert stated == claims.groupby("claim")["verdict"].agg(overall).to_dict()
    assert len(stated) == 18
