"""The real workflow on a copy of the project, whose files the tests edit."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest
from report.synthetic import grid, write_study

from hboa.experiments.assets import ROOT


class Project:
    def __init__(self, root):
        self.root, self.output = root, root / "results" / "study"
        for name in ("src", "workflow", "notebooks", "docs", "config"):
            shutil.copytree(ROOT / name, root / name)
        shutil.copy(ROOT / "Snakefile", root)
        cells = grid({"htrap": [27]}, [1], 1)
        write_study(root / "study", cells + grid({"htrap": [27]}, [1], 1, section="sensitivity"))

    def snakemake(self, *arguments):
        command = [sys.executable, "-m", "snakemake", *arguments, "--cores", "1", "--config", "study=study"]
        environment = os.environ | {"PYTHONPATH": str(self.root / "src")}
        done = subprocess.run(command, cwd=self.root, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr

    def rerun(self):
        """The stages that run, when Snakemake remembers nothing."""
        shutil.rmtree(self.root / ".snakemake", ignore_errors=True)
        before = self._times()
        self.snakemake()
        return {name for name, time in self._times().items() if before.get(name) != time}

    def _times(self):
        return {path.stem: path.stat().st_mtime_ns for path in self.output.glob(".stages/*.done")}

    def edit(self, name, old, new):
        text = (self.root / name).read_text(encoding="utf-8")
        assert old in text
        (self.root / name).write_text(text.replace(old, new), encoding="utf-8")

    def article(self):
        return (self.output / "report/index.html").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("a project"))
    assert len(project.rerun()) == 11
    return project


def test_a_comment_reruns_nothing(project):
    project.edit("src/hboa/analysis/sweeps.py", "import numpy as np", "import numpy as np  # arrays")
    assert project.rerun() == set()


def test_a_notebook_edit_reruns_that_notebook(project):
    project.edit("notebooks/closing.ipynb", "## References", "## Sources")
    assert project.rerun() == {"notebook-closing", "article"}
    assert "Sources</h2>" in project.article()


def test_a_figure_edit_reruns_its_chapters_figures(project):
    project.edit("src/hboa/figures/sensitivity.py", 'Plate("sensitivity"', 'Plate("renamed"')
    assert project.rerun() == {"figures-sensitivity", "notebook-sensitivity", "article"}
    assert not list(project.output.glob("figures/sensitivity.*"))


def test_an_analysis_edit_spares_the_records_and_the_other_chapter(project):
    project.edit(
        "src/hboa/analysis/sporadic.py", "    return tables", '    optima["new"] = 1\n    return tables'
    )
    downstream = {"tables", "figures-sporadic", "notebook-sporadic", "notebook-verdicts", "notebook-closing"}
    assert project.rerun() == {"analysis-sporadic", *downstream, "article"}
    assert ",new\n" in (project.output / "tables/optima.csv").read_text()


def test_a_truncated_article_is_written_again(project):
    whole = project.article()
    (project.output / "report/index.html").write_text(whole[:100])
    assert project.rerun() == {"article"}
    assert project.article() == whole


def test_snakemakes_own_report_has_the_captions(project):
    project.snakemake("--report", "report.zip")
    with zipfile.ZipFile(project.root / "report.zip") as archive:
        page = archive.read("report/report.html").decode()
    assert "Figure 12: hBOA on hTrap" in page and "Power laws fitted" in page
