"""`hboa prune`: say which records old code left behind, and delete them on request."""

import argparse
import shutil
import sys
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "results", nargs="?", type=Path, default=Path("results"), help="holds store/ (default: results)"
    )
    parser.add_argument("--yes", action="store_true", help="delete without asking")


def main(arguments: argparse.Namespace) -> int:
    from hboa.experiments.prune import obsolete

    folders = obsolete(arguments.results)
    if not folders:
        print("Nothing to prune: every record is of today's code, or of code that a study here used.")
        return 0
    print("These records come from code that no study here uses:")
    for folder in folders:
        sizes = [path.stat().st_size for path in folder.glob("*/*.json")]
        print(f"  {folder}  {len(sizes)} records, {sum(sizes) / 1e6:.2f} MB")
    if not (arguments.yes or (sys.stdin.isatty() and _agrees())):
        print("Nothing was deleted. Add --yes to delete them.")
        return 0
    for folder in folders:
        shutil.rmtree(folder)
    print("Deleted.")
    return 0


def _agrees() -> bool:
    print("Delete them? [y/N] ", end="", flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
