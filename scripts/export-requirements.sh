#!/bin/sh
# Write the lock file as the hashed requirements that environment.yml installs.
set -eu
cd "$(dirname "$0")/.."
.venv/bin/uv export --quiet --frozen --no-dev --no-emit-project --no-header --no-annotate \
    --output-file workflow/envs/requirements.txt
