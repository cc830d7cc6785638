"""`hboa reproduce`: run the workflow on a study, then print its verdicts."""

import argparse
import contextlib
import csv
import importlib.util
import itertools
import json
import logging
import os
import sys
import tempfile
from pathlib import Path

from hboa.errors import InputError
from hboa.experiments.assets import ROOT

PROFILES = ROOT / "workflow" / "profiles"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [STUDY] [--estimate | --simulate-only] [SNAKEMAKE OPTIONS]"
    parser.epilog = "Other options go to Snakemake, such as --cores 4, --dry-run or --profile slurm."
    parser.add_argument(
        "study",
        nargs="?",
        metavar="STUDY",
        help="quick (the default), smoke, paper, sensitivity, a YAML file, or a finished study's folder",
    )
    parser.add_argument("--estimate", action="store_true", help="say how many core-hours are left, and stop")
    parser.add_argument("--simulate-only", action="store_true", help="stop before the tables and the report")
    # argparse cannot tell an unknown option's value from STUDY, so only a leading word is taken as that.
    parse = parser.parse_known_args

    def parse_own(words: list[str], namespace: None) -> tuple[argparse.Namespace, list[str]]:
        own = [word for word in words if word in ("--estimate", "--simulate-only", "-h", "--help")]
        rest = [word for word in words if word not in own]
        if rest and not rest[0].startswith("-"):
            own.append(rest.pop(0))
        return parse(own, argparse.Namespace(snakemake=rest))

    parser.parse_known_args = parse_own  # type: ignore[method-assign, assignment]


def main(arguments: argparse.Namespace) -> int:
    from hboa.experiments.session import Session
    from hboa.experiments.study import DEFAULT_STUDY

    if arguments.estimate:
        return _estimate(arguments.study or DEFAULT_STUDY)
    if arguments.study:
        Session(arguments.study, leads=False)  # refuses a bad study before Snakemake loads
    with tempfile.TemporaryDirectory() as scratch:
        _replace_unwritable_caches(scratch)
        from snakemake import cli

        parser, options = cli.parse_args(_command_line(arguments))
        target = _complete(options, arguments.study) or DEFAULT_STUDY
        if not cli.args_to_api(options, parser):
            message = "the run stopped. Finished records are kept, and the same command carries on"
            print(f"hboa: {message}", file=sys.stderr)
            return 1
    if not (options.dryrun or options.report):
        _print_outcome(Session(target, leads=False).output, arguments.simulate_only or bool(options.targets))
    return 0


def _command_line(arguments: argparse.Namespace) -> list[str]:
    words = [part for word in arguments.snakemake for part in _split_profile(word)]
    for index, (flag, name) in enumerate(itertools.pairwise(words)):
        if (flag, name) == ("--profile", "slurm") and not Path(name).exists():
            words[index + 1] = str(PROFILES / name)
            if not importlib.util.find_spec("snakemake_executor_plugin_slurm"):
                raise InputError("--profile slurm: install the slurm extra, as in pip install '.[slurm]'")
    targets = ["simulations"] if arguments.simulate_only else []
    defaults = ["--workflow-profile", str(PROFILES / "local"), "--snakefile", str(ROOT / "Snakefile")]
    return [*defaults, *targets, *words]


def _split_profile(word: str) -> list[str]:
    return word.split("=", 1) if word.startswith("--profile=") else [word]


def _complete(options: argparse.Namespace, study: str | None) -> str | None:
    """Add our defaults to Snakemake's options. Returns the study, however it was named."""
    from snakemake.cli import parse_config, parse_cores

    named = [*(options.configfile or ()), *filter(None, [parse_config(options.config).get("study"), study])]
    if len(named) > 1:
        raise InputError(f"name one study, not {' and '.join(map(str, named))}")
    if options.directory:
        raise InputError("--directory: change to that folder first, or set `results` in the study file")
    if study:
        options.config = [*(options.config or ()), f"study={json.dumps(study)}"]
    if options.executor in (None, "local") and options.cores is None and options.jobs is None:
        options.cores = parse_cores("all")
    if not (options.dryrun or options.verbose or options.printshellcmds or options.logger):
        logging.getLogger("snakemake.logging").addFilter(_is_news)
    return str(named[0]) if named else None


def _is_news(record: logging.LogRecord) -> bool:
    """Snakemake's account of each job would bury the progress line. Its --quiet would hide errors too."""
    return record.levelno >= logging.WARNING


def _replace_unwritable_caches(scratch: str) -> None:
    """With a read-only home, the jobs share compiled kernels and fonts for this run only."""
    from platformdirs import user_cache_path

    with contextlib.suppress(OSError):
        user_cache_path().mkdir(parents=True, exist_ok=True)
    if not os.access(user_cache_path(), os.W_OK):
        for name in ("XDG_CACHE_HOME", "HBOA_CACHE", "MPLCONFIGDIR", "IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
            if name == "XDG_CACHE_HOME" or name not in os.environ:
                os.environ[name] = scratch


def _print_outcome(output: Path, partial: bool) -> None:
    claims, report = output / "tables" / "claims.csv", output / "report" / "index.html"
    if partial or not report.exists():
        print(f"Results: {output}")
        return
    with claims.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    width = max((len(row["id"]) for row in rows), default=0)
    for row in rows:
        estimate, low, high = (
            row[key] and f"{float(row[key]):.3g}" for key in ("estimate", "ci_low", "ci_high")
        )
        interval = f"[{low}, {high}]" if low != high else ""
        print(f"{row['id']:{width}}  {row['verdict']:14}  {estimate:>8}  {interval}".rstrip())
    print(f"Report: {report}")


def _estimate(target: str) -> int:
    from hboa.experiments.estimate import remaining_seconds
    from hboa.experiments.plan import Plan
    from hboa.experiments.session import names_a_folder
    from hboa.experiments.study import Study

    if names_a_folder(target):
        raise InputError(f"{target}: a finished study needs no simulation; name a study file")
    plan = Plan(Study.read(target))
    seconds = remaining_seconds(plan)
    missing, records = (
        sum(len(task.missing) for task in plan.tasks),
        sum(t.cell.repeats for t in plan.distinct),
    )
    print(f"{float(f'{seconds / 3600:.2g}'):g} core-hours left, for {missing} of {records} records")
    return 0
