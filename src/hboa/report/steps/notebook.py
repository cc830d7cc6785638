import os
import tempfile
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from hboa.experiments.assets import ROOT
from hboa.report import layout


def run(folder: Path, chapter: str) -> dict[Path, bytes]:
    notebook = nbformat.read(ROOT / "notebooks" / f"{chapter}.ipynb", as_version=4)
    # A socket's path must be short, and a cluster's TMPDIR may not be.
    with tempfile.TemporaryDirectory(dir="/tmp") as scratch:
        kernel = AsyncKernelManager(
            kernel_spec_manager=KernelSpecManager(kernel_dirs=[]),  # this Python, not a kernel of the user's
            transport="ipc",  # parallel kernels would compete for ports
            ip=f"{scratch}/kernel",
            connection_file=f"{scratch}/kernel.json",
        )
        environment = os.environ | {layout.FOLDER_VARIABLE: str(folder.resolve()), "IPYTHONDIR": scratch}
        client = NotebookClient(notebook, kernel, record_timing=False, shutdown_kernel="immediate")
        client.execute(env=environment, cwd=scratch, cleanup_kc=True)
    return {layout.executed_notebook(chapter): nbformat.writes(notebook).encode()}
