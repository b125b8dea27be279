"""Patterns that are compiled at their first use.

Start-up is most of a small job, and most patterns are for faults that most files do not have.
"""

import re
from typing import Any, AnyStr, cast


class _Uncompiled:
    def __init__(self, source: Any, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        vars(self)[name] = found = getattr(re.compile(self._source, self._flags), name)
        return found


def lazy_pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    return cast("re.Pattern[AnyStr]", _Uncompiled(source, flags))
