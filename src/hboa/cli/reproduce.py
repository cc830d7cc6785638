"""`hboa reproduce`: run the workflow on a study, then print its verdicts."""

import argparse
import contextlib
import csv
import importlib.util
import io
import itertools
import json
import logging
import os
import signal
import sys
import tempfile
from pathlib import Path

from hboa.errors import InputError
from hboa.experiments.assets import ROOT

PROFILES = ROOT / "workflow" / "profiles"
# With any of these options, Snakemake answers a question and runs nothing.
_INQUIRIES = """dryrun report dag rulegraph filegraph d3dag summary detailed_summary lint list_rules
    list_target_rules list_changes list_untracked unlock delete_all_output delete_temp_output""".split()  # noqa: SIM905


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

    with tempfile.TemporaryDirectory() as scratch:
        _replace_unwritable_caches(scratch)
        parser, options = _parse(arguments.snakemake)
        study = _take_study(options, arguments.study)
        if arguments.estimate:
            return _estimate(study)
        output = Session(study, leads=False).output
        if arguments.simulate_only:
            options.targets = [*options.targets, "simulations"]
        executes = not any(getattr(options, name) for name in _INQUIRIES)
        is_quiet = executes and not (options.verbose or options.printshellcmds or options.logger)
        with _Console(is_quiet) as console:
            succeeded = _run(parser, options)
        if not succeeded:
            if executes:
                print(
                    "hboa: stopped. Finished records are kept; the same command carries on", file=sys.stderr
                )
            return 130 if console.was_interrupted else 1
    if executes and (options.targets or options.until or options.omit_from):
        print(f"Results: {output}")
    elif executes:
        _print_verdicts(output)
    return 0


def _parse(words: list[str]) -> tuple[argparse.ArgumentParser, argparse.Namespace]:
    """Snakemake's options, with `--profile slurm` standing for the shipped profile."""
    from snakemake.cli import parse_args

    words = [part for word in words for part in (word.split("=", 1) if word == "--profile=slurm" else [word])]
    for index, (flag, name) in enumerate(itertools.pairwise(words)):
        if (flag, name) == ("--profile", "slurm") and not Path(name).exists():
            words[index + 1] = str(PROFILES / name)
            if not importlib.util.find_spec("snakemake_executor_plugin_slurm"):
                raise InputError("--profile slurm: install the slurm extra, as in pip install '.[slurm]'")
    defaults = ["--workflow-profile", str(PROFILES / "local"), "--snakefile", str(ROOT / "Snakefile")]
    with contextlib.redirect_stderr(io.StringIO()) as said:  # pages of usage, before the one line that helps
        try:
            parser, options = parse_args([*defaults, *words])
        except SystemExit as stop:
            if stop.code:
                raise InputError(said.getvalue().splitlines()[-1].rpartition("error: ")[2]) from None
            raise
    if options.directory:
        raise InputError("--directory: change to that folder first, or set `results` in the study file")
    return parser, options


def _take_study(options: argparse.Namespace, leading: str | None) -> str:
    """The study, wherever it was named. Snakemake gets it as `--config study=...`."""
    from snakemake.cli import parse_config

    from hboa.experiments.manifest import MANIFEST
    from hboa.experiments.study import DEFAULT_STUDY, is_shipped

    trailing = [
        word
        for word in options.targets
        if is_shipped(word) or word.lower().endswith((".yaml", ".yml")) or Path(word, MANIFEST).exists()
    ]
    try:
        configured = parse_config(options.config).get("study")
    except ValueError as error:
        raise InputError(f"--config: {error}") from None
    named = [str(name) for name in (leading, configured, *trailing, *(options.configfile or ())) if name]
    if len(named) > 1:
        raise InputError(f"name one study, not {' and '.join(named)}")
    study = named[0] if named else DEFAULT_STUDY
    options.targets = [word for word in options.targets if word not in trailing]
    options.configfile = []
    options.config = [*(options.config or ()), f"study={json.dumps(study, ensure_ascii=False)}"]
    return study


def _run(parser: argparse.ArgumentParser, options: argparse.Namespace) -> bool:
    from snakemake.cli import args_to_api, parse_cores

    if options.executor in (None, "local") and options.cores is None and options.jobs is None:
        options.cores = parse_cores("all")
    return args_to_api(options, parser)


class _Console:
    """Keeps Snakemake's account of each job off the progress line. Its --quiet would hide errors too."""

    def __init__(self, is_quiet: bool) -> None:
        self.is_quiet = is_quiet
        self.was_interrupted = False

    def __enter__(self) -> "_Console":
        logging.raiseExceptions = False  # on a full disk, each message would bring a traceback
        logging.getLogger("snakemake.logging").addFilter(self._shows)
        self._handler = signal.signal(signal.SIGINT, self._interrupt)
        return self

    def __exit__(self, *_: object) -> None:
        signal.signal(signal.SIGINT, self._handler)
        logging.getLogger("snakemake.logging").removeFilter(self._shows)

    def _shows(self, record: logging.LogRecord) -> bool:
        return not self.is_quiet or (record.levelno >= logging.WARNING and not self.was_interrupted)

    def _interrupt(self, *_: object) -> None:
        self.was_interrupted = True  # the jobs that Ctrl-C ends have not failed
        raise KeyboardInterrupt


def _replace_unwritable_caches(scratch: str) -> None:
    """With a read-only home, the jobs share compiled kernels and fonts for this run only."""
    from platformdirs import user_cache_path

    with contextlib.suppress(OSError):
        user_cache_path().mkdir(parents=True, exist_ok=True)
    if not os.access(user_cache_path(), os.W_OK):
        for name in ("XDG_CACHE_HOME", "HBOA_CACHE", "MPLCONFIGDIR", "IPYTHONDIR", "JUPYTER_RUNTIME_DIR"):
            if name == "XDG_CACHE_HOME" or name not in os.environ:
                os.environ[name] = scratch


def _print_verdicts(output: Path) -> None:
    from hboa.analysis.verdicts import overall

    parts: dict[tuple[str, str], list[str]] = {}
    with (output / "tables" / "claims.csv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            if row["role"] == "test":
                parts.setdefault((row["claim"], row["statement"]), []).append(row["verdict"])
    for (claim, statement), verdicts in parts.items():
        print(f"{claim:3}  {overall(verdicts):14}  {statement}")
    print(f"Report: {output / 'report' / 'index.html'}")


def _estimate(study: str) -> int:
    from hboa.experiments.estimate import remaining
    from hboa.experiments.plan import Plan
    from hboa.experiments.session import names_a_folder
    from hboa.experiments.study import Study

    if names_a_folder(study):
        raise InputError(f"{study}: a finished study needs no simulation; name a study file")
    plan = Plan(Study.read(study))
    seconds, is_lower_bound = remaining(plan)
    missing = sum(len(task.missing) for task in plan.tasks)
    records = sum(task.cell.repeats for task in plan.distinct)
    hours = (
        f"{'At least' if is_lower_bound else 'About'} {float(f'{seconds / 3600:.2g}'):g}" if missing else "0"
    )
    print(f"{hours} core-hours left, for {missing} of {records} records")
    return 0
