"""Points every generated web address at the test's own page.

The server may reach nothing else, so without this no request would get past
the refusal to the code behind it.
"""

import ast
import os
import re
import threading
from typing import Any

import schemathesis

WEB_ADDRESS = re.compile(r"\s*https?:", re.IGNORECASE)
# A wait too short for any document is a 504 by design, and long ones only cost time.
WAITS = {"maxWaitMs": 5000, "networkIdleMs": 50}
MAP_WAITS = {"timeoutMs": 20000}


def aimed(value: Any, waits: dict[str, int], name: str = "") -> Any:
    if name in waits and type(value) is int and value > 0:
        return waits[name]
    if isinstance(value, dict):
        return {key: aimed(item, waits, key) for key, item in value.items()}
    if isinstance(value, list):
        return [aimed(item, waits) for item in value]
    if isinstance(value, str) and WEB_ADDRESS.match(value):
        return os.environ["PAGE"]
    return value


def before_call(context: Any, case: Any, kwargs: Any) -> None:
    case.body = aimed(case.body, MAP_WAITS if case.path == "/v1/map" else WAITS)


schemathesis.hook(before_call)

# Python 3.11 fails with "recursion depth mismatch" when two workers parse at once.
PARSING = threading.RLock()


def parse_in_turn(*args: Any, parse: Any = ast.parse, **options: Any) -> Any:
    with PARSING:
        return parse(*args, **options)


ast.parse = parse_in_turn
