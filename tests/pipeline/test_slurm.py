"""Run by scripts/test-slurm.sh, which starts a Slurm of its own."""

import os
import subprocess

import pytest

QUICK_POLLING = ("--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2")


@pytest.mark.skipif(not os.environ.get("HBOA_TEST_SLURM"), reason="run scripts/test-slurm.sh")
def test_smoke_gives_the_same_tables_on_slurm(lab, other_lab):
    options = ("--profile", "slurm", "--slurm-no-account", *QUICK_POLLING, "--config", "batch_seconds=0.2")
    assert "Report: " in lab.hboa("reproduce", "smoke", *options).stdout
    jobs = subprocess.check_output(["squeue", "-h", "-t", "all", "-o", "%T %k"], text=True).splitlines()
    assert len(jobs) > 1 and all(job.startswith("COMPLETED rule_simulate") for job in jobs)
    other_lab.hboa("reproduce", "smoke")
    assert lab.tables("smoke") == other_lab.tables("smoke") != {}
