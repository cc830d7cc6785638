import base64
import html
import json
import re

import pandas as pd
import pytest
from report.synthetic import as_the_paper_says, grid, write_study

from hboa.analysis.names import verbatim
from hboa.experiments.assets import ROOT
from hboa.report import layout, robustness, suspects
from hboa.report.__main__ import build
from hboa.report.markup import typeset
from hboa.report.stages import Stage

HOSTILE = "=../<script>x</script> $\\frac{ t_sb n^2 *b* {{7*7}}"


def article(folder, cells, **options):
    build(write_study(folder, cells, **options))
    return (folder / layout.ARTICLE).read_text(encoding="utf-8")


def words(page):
    text = html.unescape(re.sub(r"<style>.*</style>|<[^>]+>", "", page, flags=re.DOTALL))
    return " ".join(text.split())


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """The paper's laws hold, except under the variant `costly`, whose slowdown grows with t_sb."""

    def law(n, t_sb, variant):
        population, builds = as_the_paper_says(n, t_sb)
        return (population * t_sb, builds / t_sb) if variant == "costly" else (population, builds)

    folder = tmp_path_factory.mktemp("study")
    problems, periods = {"trap5": [65, 100, 145]}, [1, 4, 8, 10, 12, 20]
    cells = grid(problems, periods, variant="costly")
    for variant in ("baseline", "costly"):
        cells += grid(problems, periods, section="sensitivity", variant=variant)
    return folder, article(folder, cells, law=law)


def test_the_article_opens_with_the_verdicts_and_their_grid(study):
    text = words(study[1])
    assert text.index("Of the 7 claims") < text.index("reduced grid") < text.index("Figure 7.")
    assert "n = 65, 100 and 145" in text
    assert re.search(
        r"S2 The optimal speedup.{,40}Exponent of the optimal speedup in n: trap-5 0\.\d+ \[", text
    )
    assert "0123456789ab, clean" in text
    assert not re.search(r"\bnan\b|\bNone\b", text)


def test_the_article_needs_no_other_file(study):
    folder, page = study
    assert "<script" not in page
    assert all(link.startswith(("data:", "#")) for link in re.findall(r'(?:src|href)="([^"]*)"', page))
    assert all(f'id="{anchor}"' in page for anchor in re.findall(r'href="#([^"]*)"', page))
    embedded = {base64.b64decode(data) for data in re.findall(r'base64,([^"]*)"', page)}
    assert embedded == {path.read_bytes() for path in (folder / "figures").glob("*.svg")}
    for name in ("2005-figure-07-1", "2005-figure-07-2", "2005-figure-08", "2005-figure-09", "sensitivity"):
        assert (folder / "figures" / f"{name}.pdf").read_bytes().startswith(b"%PDF")


def test_the_article_says_what_is_robust_and_what_was_checked(study):
    text = words(study[1])
    assert "This depends on the settings: S7-trap5 is reproduced only under “baseline”." in text
    assert "n0.26 to n0.65. This is robust" in text
    assert "What was checked for claims that are not reproduced" in text
    assert "Fractional builds" in text


def test_a_figure_has_the_same_bytes_every_time(study):
    folder, _ = study
    before = (
        (folder / "figures/sensitivity.svg").read_bytes(),
        (folder / "figures/sensitivity.pdf").read_bytes(),
    )
    Stage("figures", "sensitivity").run(folder)
    assert before == tuple((folder / f"figures/sensitivity.{kind}").read_bytes() for kind in ("svg", "pdf"))


def test_a_users_name_stays_text_and_gets_no_verdict(tmp_path):
    page = article(tmp_path / "study", grid({HOSTILE: [16, 25]}, [1, 4], own=True))
    assert "<script" not in page and f"hBOA on {HOSTILE}" in words(page)
    assert "gives no verdict" in page and 'class="badge' not in page
    names = [path.name for path in (tmp_path / "study/figures").iterdir()]
    assert len(names) == 10 and all(re.fullmatch(r"[a-z0-9-]+\.(svg|pdf)", name) for name in names)


def test_a_study_that_solves_nothing_says_so_and_leaves_nothing_of_the_last_one(tmp_path):
    cells = grid({"trap5": [60]}, [1, 2], 1)
    first = article(tmp_path, cells + grid({"trap5": [60]}, [1], 1, section="sensitivity"))
    assert "7 are inconclusive" in first
    (tmp_path / "figures/mine.svg").touch()
    assert "No allowed population let hBOA solve trap-5" in article(tmp_path, cells, law=lambda *_: None)
    assert [path.name for path in (tmp_path / "figures").iterdir()] == ["mine.svg"]
    assert not list(tmp_path.glob("tables/sensitivity*"))


def test_a_stage_notices_a_damaged_or_deleted_file(tmp_path):
    stage = Stage("records")
    stage.run(write_study(tmp_path, grid({"trap5": [60]}, [1])))
    assert stage.is_intact(tmp_path)
    (tmp_path / "tables/cells.csv").write_text("section")
    assert not stage.is_intact(tmp_path)
    (tmp_path / "tables/cells.csv").unlink()
    assert not stage.is_intact(tmp_path)


@pytest.mark.parametrize(
    ("parts", "kind"),
    [
        (["rr", "rr"], robustness.HOLDS),
        (["rr", "nn"], robustness.FAILS),
        (["rr", "rn"], robustness.DEPENDS),
        (["rr", "ri"], robustness.OPEN),
        (["ni", "ii"], robustness.OPEN),
    ],
)
def test_kinds_of_robustness(parts, kind):
    names = {"r": "reproduced", "n": "not reproduced", "i": "inconclusive"}
    rows = [(number, names[letter]) for number, part in enumerate(parts) for letter in part]
    assert robustness.kind_of(pd.DataFrame(rows, columns=["id", "verdict"])) == kind


def test_runs_near_the_cap_are_counted_against_their_own_size():
    columns = ["n", "generations", "stop_reason", "final"]
    rows = [(30, 100, "max_generations", False), (30, 90, "optimum", True), (30, 50, "optimum", True)]
    rows += [(60, 200, "max_generations", False), (60, 90, "optimum", True), (90, 500, "optimum", True)]
    runs = pd.DataFrame(rows, columns=columns).assign(algorithm="hboa", problem="dec3")
    assert suspects.share_near_cap(runs).to_dict() == {("hboa", "dec3"): 0.25}


def test_only_our_own_symbols_are_typeset():
    assert (
        typeset(f"t_sb n^-2 < -1 {verbatim('t_sb n^2 -1')}")
        == "t<sub>sb</sub> n<sup>&minus;2</sup> &lt; &minus;1 <bdi>t_sb n^2 -1</bdi>"
    )


@pytest.mark.parametrize("path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda path: path.stem)
def test_notebooks_are_committed_without_outputs(path):
    assert not any(cell.get("outputs") for cell in json.loads(path.read_bytes())["cells"])
