"""A module for each subject, with its requests, their replies, and a function for each.

The reader waits while the host starts, so a module is imported at its first request. `scripts/generate.py`
notes in `requests.json` which module that is.
"""

import importlib
import json
from pathlib import Path

from ..host import HANDLERS, Handler

REQUESTS: dict[str, str] = json.loads(Path(__file__).with_name("requests.json").read_bytes())


def handler_of(request: str) -> Handler | None:
    if request not in REQUESTS:
        return None
    importlib.import_module(f".{REQUESTS[request]}", __name__)
    return HANDLERS[request]
