"""Host mappings, such as staging to live. They change how addresses match, never how they are written."""

import re
from collections.abc import Mapping

from ..base.errors import UsageError
from ..base.messages import excerpt
from ..net.address import parse_address
from ..store.sql import bind

_SIDE = re.compile(r"(https?://)?([^\s/?#@=\\]+)/?", re.I)


class HostMap:
    def __init__(self, hosts: Mapping[str, str]) -> None:
        self.hosts = dict(hosts)
        self._rules: list[tuple[str, str]] = []
        for old, new in hosts.items():
            (old_scheme, old_host), (new_scheme, new_host) = _split(old), _split(new)
            scheme = re.escape(old_scheme) if old_scheme else "https?://"
            # An address may also follow a delimiter, in a list of images or alternates.
            pattern = rf'(?i)(^|[\x1d\x1e"])({scheme}){re.escape(old_host)}([/?#"\x1d\x1e]|$)'
            # The mark keeps a later mapping from taking up this one's result.
            self._rules.append((pattern, "\\g<1>\x03" + (new_scheme or "\\g<2>") + new_host + "\\g<3>"))

    def apply(self, url: str) -> str:
        for pattern, replacement in self._rules:
            url = re.sub(pattern, replacement, url)
        return url.replace("\x03", "")

    def sql(self, column: str) -> str:
        for pattern, replacement in self._rules:
            # RE2 takes exactly one digit as a group's number.
            written = bind(re.sub(r"g<(\d)>", r"\1", replacement))
            column = f"regexp_replace({column}, {bind(pattern)}, {written}, 'g')"
        return f"replace({column}, chr(3), '')" if self._rules else column


def _split(side: str) -> tuple[str, str]:
    found = _SIDE.fullmatch(side.strip())
    if not found or not parse_address(f"http://{found[2]}"):
        raise UsageError(f"{excerpt(side)} is not a host. Write it like cdn.example.com or localhost:8000.")
    return (found[1] or "").lower(), found[2].lower()


def parse_pairs(pairs: list[str]) -> dict[str, str]:
    for pair in pairs:
        if pair.count("=") != 1:
            raise UsageError(
                f"Write the hosts {excerpt(pair)} as OLD=NEW, like staging.example.com=example.com."
            )
    return {old.strip(): new.strip() for old, _, new in (pair.partition("=") for pair in pairs)}
