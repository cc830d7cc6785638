"""The names that every rule uses."""

import shlex
import sys

from hboa.experiments.assets import ROOT
from hboa.experiments.session import open_session

SESSION = open_session(config, workflow.overwrite_configfiles, leads=workflow.is_main_process)
OUT = str(SESSION.output)
MANIFEST = f"{OUT}/manifest.json"
STUDY = SESSION.config
PYTHON = f"{shlex.quote(sys.executable)} -P"  # -P: a file in the working folder must not shadow a module
code = SESSION.code_stamp
