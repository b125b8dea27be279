"""One cell of a redirect map: an address or a bare path, and which other spellings mean the same.

`é`, `%C3%A9` and `%c3%a9` are one character to a server, and so are `'` and `%27`. Only a delimiter differs
from its escape: `/` in a path, and `&`, `=` and `+` in a query.
"""

import re
from functools import cache, lru_cache
from typing import NamedTuple
from urllib.parse import quote

from ..net.address import parse_address

_KEPT = "%/:=&?~+!$,;'@()*[]"
_PATH_DELIMITERS, _QUERY_DELIMITERS = "/", "&=+"
_CHARACTER = re.compile(r"%[0-9A-Fa-f]{2}|.")
_LONE_PERCENT = re.compile(r"%(?![0-9A-Fa-f]{2})")
_PLAIN = re.compile(r"[A-Za-z0-9_./-]*")
_WITHOUT_SCHEME = re.compile(r"(?://)?((?:www\.[\w.-]+(?=[?#]|$)|[\w.-]+\.[^\W\d_]{2,}(?::\d+)?/).*)", re.I)
_PARTS = re.compile(r"(https?://[^/?#]*)?([^?#]*)(?:\?([^#]*))?(?:#(.*))?", re.I)
_CONTROL = re.compile(r"[\x00-\x1f\x7f]")


class Link(NamedTuple):
    """Its parts are escaped as a browser sends them, so they hold no space, quote or backslash."""

    scheme: str  # empty in a bare path, as is the host
    host: str  # with its port, unless that is the usual one
    path: str
    query: str = ""
    fragment: str = ""

    @property
    def origin(self) -> str:
        return f"{self.scheme}://{self.host}" if self.host else ""

    @property
    def request(self) -> str:
        return f"{self.path}?{self.query}" if self.query else self.path

    @property
    def url(self) -> str:
        return self.origin + self.request + (f"#{self.fragment}" if self.fragment else "")

    @property
    def key(self) -> tuple[str, str, str]:
        """Equal for every spelling of one address, over http and https alike."""
        return self.host, _canonical(self.path, _PATH_DELIMITERS), _canonical(self.query, _QUERY_DELIMITERS)

    def on(self, other: "Link") -> "Link":
        """A bare path takes the other's origin."""
        return self if self.host else self._replace(scheme=other.scheme, host=other.host)

    def patterns(self) -> list[str]:
        """For each character of the request, a regular expression that matches its every spelling."""
        path = [_pattern(each, _PATH_DELIMITERS) for each in _CHARACTER.findall(self.path)]
        query = [_pattern(each, _QUERY_DELIMITERS) for each in _CHARACTER.findall(self.query)]
        return [*path, r"\?", *query] if query else path


def parse_link(text: str) -> Link | None:
    """None for what is neither an address nor a path, such as `TBD`: a guess would redirect to it."""
    text = text.strip()
    if found := _WITHOUT_SCHEME.fullmatch(text):
        text = f"https://{found[1]}"
    if _CONTROL.search(text) or not (parts := _PARTS.fullmatch(text)):
        return None
    path, query, fragment = (_escaped(part or "") for part in parts.groups()[1:])
    if not parts[1]:
        return Link("", "", path, query, fragment) if path.startswith("/") else None
    origin = _origin(parts[1])
    return origin and Link(*origin, path or "/", query, fragment)


@lru_cache(maxsize=256)
def _origin(text: str) -> tuple[str, str] | None:
    address = parse_address(text)
    return address and (address.scheme, address.authority)


def _escaped(text: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    return quote(_LONE_PERCENT.sub("%25", text), _KEPT, errors="surrogateescape")


@cache
def _spellings(written: str, delimiters: str) -> tuple[str, ...]:
    """Of one character or escape; the first is the canonical one."""
    escaped = len(written) > 1
    character = chr(int(written[1:], 16)) if escaped else written
    escape = f"%{ord(character):02X}"
    if character in delimiters:
        return (escape if escaped else character,)
    if _PLAIN.fullmatch(character) and character != "/":
        return (character, escape) if escaped else (character,)
    never_plain = "%#?" if delimiters == _PATH_DELIMITERS else "%#"
    return (character, escape) if "!" <= character <= "~" and character not in never_plain else (escape,)


def _canonical(text: str, delimiters: str) -> str:
    if _PLAIN.fullmatch(text):
        return text
    return "".join([_spellings(each, delimiters)[0] for each in _CHARACTER.findall(text)])


@cache
def _pattern(character: str, delimiters: str) -> str:
    """Free of quotes and doubled backslashes, which each server's configuration reads in its own way."""
    written = []
    for spelling in _spellings(character, delimiters):
        if len(spelling) > 1:
            written.append(re.sub("[A-F]", lambda digit: f"[{digit[0]}{digit[0].lower()}]", spelling))
        else:
            written.append(rf"\x{ord(spelling):02x}" if spelling in "\"'\\" else re.escape(spelling))
    pattern = "|".join(written).replace(r"\-", "-").replace(r"\&", "&")
    return f"(?:{pattern})" if len(written) > 1 else pattern
