"""One invocation of the workflow: what it must do, its lock, and its scratch files."""

import contextlib
import fcntl
import hashlib
import json
import os
import shutil
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from hboa.checks import checked_number
from hboa.errors import InputError
from hboa.experiments.cell import Json
from hboa.experiments.files import write_atomically
from hboa.experiments.fingerprint import fingerprint
from hboa.experiments.manifest import MANIFEST, Manifest
from hboa.experiments.plan import Needs, Plan, Task
from hboa.experiments.progress import Progress
from hboa.experiments.store import ARCHIVE
from hboa.experiments.study import DEFAULT_STUDY, Study, is_shipped

WORK = ".work"


class Session:
    """On a cluster's node `leads` is false: there the workflow is read only to run one job."""

    def __init__(self, target: str, leads: bool) -> None:
        self.name = f"{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}"
        self.leads = leads
        self.manifest_is_stale = False
        self._jobs: dict[str, list[Task]] = {}
        self._plan: Plan | None = None
        self._published: Path | None = None
        self._progress: Progress | None = None
        if names_a_folder(target):
            self.output, self.config = self._adopt(Path(target))
        else:
            study = Study.read(target)
            self.output, self.config = study.output, study.config.model_dump(mode="json")
            self._plan = Plan(study) if leads else None
        self.work = self.output / WORK
        self.draft = self.work / self.name

    def _adopt(self, folder: Path) -> tuple[Path, Json]:
        """A finished study is rebuilt in place. A published one is left alone, and rebuilt in results/."""
        manifest = Manifest.read(folder)
        if manifest.records != ARCHIVE or (folder / WORK).is_dir():
            return folder, manifest.study
        output = Path("results", folder.resolve().name)
        if output.resolve() != folder.resolve():
            if (output / MANIFEST).exists() and Manifest.read(output).records != ARCHIVE:
                raise InputError(f"{output} holds a study of your own; rename it or {folder}")
            self._published = folder
        return output, manifest.study

    def _lock(self) -> None:
        """Held until this process ends, however it ends."""
        self.work.mkdir(parents=True, exist_ok=True)
        descriptor = os.open(self.work / "lock", os.O_WRONLY | os.O_CREAT, 0o666)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"{self.output}: another run is working here; wait for it, or stop it") from None
        except OSError as error:
            print(f"hboa: cannot lock {self.output} ({error.strerror}); start no second run", file=sys.stderr)

    def claim(self, batch_seconds: float | None) -> None:
        """Take the output folder, and only then look at what it lacks."""
        self._lock()
        if self._plan:
            self.manifest_is_stale = not self._plan.is_done()
            self._jobs = {str(number): job for number, job in enumerate(self._plan.jobs(batch_seconds))}
        if self._published:
            if _write_if_new(self.output / ARCHIVE, (self._published / ARCHIVE).read_bytes()):
                (self.output / MANIFEST).unlink(missing_ok=True)  # so that the tables are derived again
            _write_if_new(self.output / MANIFEST, (self._published / MANIFEST).read_bytes())

    def stamp(self, name: str, content: str) -> str:
        """A file that is as new as the last change of `content`. Unlike `params`, it outlives .snakemake/."""
        path = self.work / "stamps" / name
        if self.leads:
            with _refusing():
                _write_if_new(path, content.encode())
        return str(path)

    def code_stamp(self, *sources: str | Path) -> str:
        """The stamp of some modules of hboa, with all that they import from it, and of some files."""
        names = [source.name if isinstance(source, Path) else source for source in sources]
        return self.stamp(hashlib.sha256(repr(names).encode()).hexdigest()[:16], fingerprint(sources))

    def receipts(self) -> list[str]:
        return [str(self.draft / f"{job}.done") for job in self._jobs]

    def needs(self, session: str, job: str) -> Needs:
        if self.leads:
            return Needs.of(self._jobs[job])
        return Needs(**json.loads((self.work / session / f"{job}.json").read_bytes())["needs"])

    def start(self) -> None:
        with _refusing():
            if self._plan and self.manifest_is_stale:
                self._plan.draft().write(self.draft)
                for job, tasks in self._jobs.items():
                    self._plan.write_order(self.draft / f"{job}.json", tasks)
            if self._plan and self._plan.tasks:
                self._progress = Progress(self._plan)

    def finish(self, succeeded: bool) -> None:
        if self._progress:
            self._progress.stop()
        for folder in self.work.glob("[0-9]*") if succeeded else ():
            shutil.rmtree(folder, ignore_errors=True)


def names_a_folder(target: str) -> bool:
    return not is_shipped(target) and Path(target).is_dir()


def _write_if_new(path: Path, content: bytes) -> bool:
    if is_new := not path.is_file() or path.read_bytes() != content:
        write_atomically(path, content)
    return is_new


@contextlib.contextmanager
def _refusing() -> Iterator[None]:
    """Snakemake would wrap an exception in a traceback, and exit with 1."""
    try:
        yield
    except (InputError, OSError) as error:
        print(f"hboa: {error}", file=sys.stderr)
        raise SystemExit(2 if isinstance(error, InputError) else 1) from None


def open_session(config: Json, config_files: Sequence[Path], leads: bool) -> Session:
    """From Snakemake's `--config study=...`, or from its `--configfile`."""
    with _refusing():
        if len(config_files) > 1:
            raise InputError("--configfile: give one study file")
        for key in () if config_files else config.keys() - {"study", "batch_seconds"}:
            raise InputError(f"--config {key}: use study or batch_seconds; other keys belong in a study file")
        batch_seconds = config.get("batch_seconds")
        if batch_seconds is not None:
            checked_number("batch_seconds", batch_seconds, float, 0, 10**6)
        target = config_files[0] if config_files else config.get("study", DEFAULT_STUDY)
        session = Session(str(target), leads)
        if leads:
            session.claim(batch_seconds)
        return session
