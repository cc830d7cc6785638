# Sourced by ./reproduce and ./check, which set $root to the checkout.
# `bootstrap [UV SYNC OPTIONS]` leaves the locked dependencies in $root/.venv.

bootstrap() {
    for python in python3 python3.13 python3.12 python3.11 python3.14 python; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            "$python" "$root/scripts/install.py" "$@" >&2 || exit
            return
        fi
    done
    echo "hboa: needs Python 3.11 or newer on the PATH" >&2
    exit 2
}
