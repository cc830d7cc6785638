"""The checkout's own published/ folder, against today's code."""

from pathlib import Path

import pytest

from hboa.audit import outputs, replay
from hboa.audit.folder import Folder
from hboa.audit.records import Examination
from hboa.experiments.seeds import canonical

PUBLISHED = Path(__file__).parents[2] / "published"
RUNS_OF_A_KIND = 2

pytestmark = pytest.mark.skipif(not PUBLISHED.is_dir(), reason="this checkout has no published/")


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
    assert published.faults == []
    if published.folder.is_finished:
        assert published.all_faults() == []
        faults = [*outputs.table_faults(published.folder), *outputs.checksum_faults(published.folder)]
        assert faults == [], "if the analysis changed on purpose, run `hboa publish published`"
