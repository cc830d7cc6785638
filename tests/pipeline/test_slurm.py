"""Run by scripts/test-slurm.sh, which starts a Slurm of its own."""

import os
import re
import subprocess

import pytest

pytestmark = pytest.mark.skipif(not os.environ.get("HBOA_TEST_SLURM"), reason="run scripts/test-slurm.sh")

SLURM = ("--profile", "slurm", "--slurm-no-account", "--default-resources", "slurm_partition=main")
POLLING = ("--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2")
KILLED_ONCE = """import os
def f(x):
    if not os.path.exists("killed"):
        os.mkdir("killed")
        os.kill(os.getpid(), 9)
    return int(sum(x))
"""


def jobs(lab, *fields):
    """Of the jobs that this lab submitted, oldest first."""
    command = ["squeue", "--noheader", "--states=all", "--sort=i", "--format", "|".join(["%Z", *fields])]
    rows = [line.split("|") for line in subprocess.check_output(command, text=True).splitlines()]
    return [row[1:] for row in rows if row[0] == str(lab.folder)]


def test_smoke_gives_the_same_tables_on_slurm(lab, other_lab):
    finished = lab.hboa("reproduce", "smoke", *SLURM, *POLLING, "--config", "batch_seconds=0.12")
    assert "Report: " in finished.stdout
    submitted = jobs(lab, "%T", "%k")
    assert len(submitted) > 1
    assert all(state == "COMPLETED" and rule.startswith("rule_simulate") for state, rule in submitted)
    other_lab.hboa("reproduce", "smoke")
    assert lab.tables("smoke") == other_lab.tables("smoke") != {}


def test_a_killed_job_is_retried_with_more_memory_and_time(lab):
    (lab.folder / "mine.py").write_text(KILLED_ONCE)
    lab.study(problems={"mine.py:f": {"sizes": [6], "optimum": 6}})
    assert len(lab.simulate(*SLURM, *POLLING)) == 4
    first, second = ([int(re.match(r"\d+", field)[0]) for field in job] for job in jobs(lab, "%m", "%l"))
    assert first[0] < second[0] and first[1] < second[1]
