"""Install the lock file into .venv through a pinned uv, unless it is there. Arguments go to `uv sync`."""

import contextlib
import fcntl
import hashlib
import os
import subprocess
import sys
from pathlib import Path

UV = "uv==0.14.0"
ROOT = Path(__file__).resolve().parents[1]
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / "bin" / "python"
STAMP = ENVIRONMENT / "installed.txt"  # the checkout's path, then a line for each finished install


def install(options: list[str]) -> None:
    locked = hashlib.sha256((ROOT / "uv.lock").read_bytes() + (ROOT / "pyproject.toml").read_bytes())
    wanted = " ".join([locked.hexdigest(), *options])
    lines = STAMP.read_text().splitlines() if STAMP.exists() and PYTHON.exists() else []
    has_moved = bool(lines) and lines[0] != str(ROOT)  # an environment's scripts hold its path
    if wanted in lines and not has_moved:
        return
    print(f"hboa: installing the locked dependencies into {ENVIRONMENT}", flush=True)
    if has_moved or not PYTHON.exists():
        subprocess.run([sys.executable, "-m", "venv", "--clear", "--without-pip", ENVIRONMENT], check=True)
        lines = []
    subprocess.run([PYTHON, "-m", "ensurepip"], check=True, stdout=subprocess.DEVNULL)
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", UV], check=True)
    sync = [PYTHON, "-m", "uv", "sync", "--locked", "--inexact", "--quiet", "--python", PYTHON, *options]
    subprocess.run(sync, check=True, cwd=ROOT, env=os.environ | {"UV_PROJECT_ENVIRONMENT": str(ENVIRONMENT)})
    still_true = [line for line in lines if line.startswith(locked.hexdigest())]
    STAMP.write_text("\n".join([str(ROOT), *still_true, wanted, ""]))


if __name__ == "__main__":
    with contextlib.suppress(OSError):  # simultaneous starts take turns, where the file system has locks
        fcntl.flock(os.open(ROOT, os.O_RDONLY), fcntl.LOCK_EX)
    try:
        install(sys.argv[1:])
    except (subprocess.CalledProcessError, OSError) as error:
        sys.exit(f"hboa: could not install into {ENVIRONMENT}: {error}")
