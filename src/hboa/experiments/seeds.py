"""Seeds follow from what a run is, never from its position in a grid."""

import hashlib
import json
from typing import Any


def canonical(value: Any) -> bytes:
    """The one JSON spelling of a value."""
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False).encode()


def derive_seed(*identity: Any) -> int:
    """The first 64 bits of the SHA-256 of these values, as a JSON list."""
    return int.from_bytes(hashlib.sha256(canonical(identity)).digest()[:8], "big")
