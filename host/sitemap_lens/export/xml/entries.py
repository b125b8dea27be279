"""One row as a valid sitemap entry. What cannot be made valid is left out, and counted."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import quote
from xml.sax.saxutils import escape, quoteattr

from ...audit.hreflang import code_fault
from ...audit.media import NEWS_FIELDS, video_faults
from ...base.dates import W3C, is_w3c, read_date
from ...base.terms import FREQUENCIES
from ...net.address import parse_address, resolve
from ...store.entries import Entry

_PLAIN = re.compile(r"https?://[a-z0-9-]+(?:\.[a-z0-9-]+)*(?:/[\w/.~,+=&?:;-]*)?", re.A)
_PRIORITY = r"0(?:\.\d+)?|1(?:\.0+)?"
VALID = {"loc": _PLAIN.pattern, "lastmod": W3C, "changefreq": "|".join(FREQUENCIES), "priority": _PRIORITY}
_UNSAFE = re.compile(r'[\s"<>\\^`{|}\x00-\x1f\x7f-\x9f\u200b\ufeff“”]|%(?![0-9A-Fa-f]{2})')
# In the order that the schemas demand.
_IMAGE_TAGS = ("caption", "geo_location", "title", "license")
_VIDEO_TAGS = (
    *("thumbnail_loc", "title", "description", "content_loc", "player_loc", "duration", "expiration_date"),
    *("rating", "content_segment_loc", "view_count", "publication_date", "tag", "category"),
    *("family_friendly", "restriction", "gallery_loc", "price", "requires_subscription", "uploader"),
    *("platform", "live", "id"),
)
_NEWS_TAGS = ("access", "genres", "publication_date", "title", "keywords", "stock_tickers")


@lru_cache(maxsize=4096)
def _w3c(written: str) -> str | None:
    if is_w3c(written):
        return written
    local, utc = read_date(written, in_utc=False), read_date(written)
    if not local or not utc:
        return None
    minutes = round((local[1] - utc[1]).total_seconds() / 60)
    # A time needs a zone, and none is made up.
    if not minutes and not re.search(r"(?:z|gmt|utc?|[+-]00:?00)$", written, re.I):
        return local[0].isoformat()
    zone = f"{'-' if minutes < 0 else '+'}{abs(minutes) // 60:02}:{abs(minutes) % 60:02}"
    timed = local[1].isoformat(timespec="seconds") + zone
    return timed if is_w3c(timed) else local[0].isoformat()


@lru_cache(maxsize=4096)
def _language(code: str) -> str | None:
    mended = re.sub("-uk$", "-GB", code.replace("_", "-"), flags=re.I)
    return None if code_fault(mended) else mended


def _element(prefix: str, name: str, value: object, attributes: str = "") -> str:
    tag = f"{prefix}:{name}".lstrip(":")
    return f"<{tag}{attributes}>{escape(str(value), {chr(13): '&#13;'})}</{tag}>"


def _flat(prefix: str, names: tuple[str, ...], details: dict[str, Any]) -> str:
    """Undoes the parser's flattening, in which an attribute is named like `player_loc_autoplay`."""

    def listed(name: str) -> list[str]:
        return details[name] if isinstance(details[name], list) else [details[name]]

    elements = []
    for name in (name for name in names if name in details):
        keys = [key for key in details if re.fullmatch(f"{name}_[a-z_]+", key, re.A)]
        for number, value in enumerate(listed(name)):
            own = (key for key in keys if len(listed(key)) == len(listed(name)))
            attributes = "".join(f" {key[len(name) + 1 :]}={quoteattr(listed(key)[number])}" for key in own)
            elements.append(_element(prefix, name, value, attributes))
    return "".join(elements)


class EntryWriter:
    def __init__(self, tag: str, base_url: str | None) -> None:
        self.tag, self._base_url = tag, base_url
        self.mended: Counter[str] = Counter()  # by the name of the element
        self.dropped: Counter[str] = Counter()

    def _kept(self, name: str, written: object, valid: str | None) -> str | None:
        if written and valid != written:
            (self.mended if valid else self.dropped)[name] += 1
        return valid

    def _address(self, name: str, written: str, base: str | None) -> str | None:
        if len(written) <= 2048 and _PLAIN.fullmatch(written):
            return written
        url = written
        if base and written.startswith("/"):
            url = resolve(base, written)
        elif base and re.match(r"[\w-]+(?:\.[\w-]+)+/", written):
            url = f"{base.partition(':')[0]}://{written}"
        url = _UNSAFE.sub(lambda found: quote(found[0], safe=""), url)
        return self._kept(name, written, url if len(url) <= 2048 and parse_address(url) else None)

    def entry(self, row: Entry) -> str | None:
        written, lastmod, changefreq, priority, number, sitemap, images, alternates, videos, news = row
        loc = self._address("loc", written, sitemap if "://" in sitemap else self._base_url)
        if loc is None:
            return None
        if priority and number is not None and 0 <= number <= 1:
            decimal = priority if re.fullmatch(_PRIORITY, priority) else f"{abs(number):.4f}".rstrip("0")
        else:
            decimal = None
        frequency = changefreq.lower() if changefreq and changefreq.lower() in FREQUENCIES else None
        fields = {
            "loc": loc,
            "lastmod": self._kept("lastmod", lastmod, lastmod and _w3c(lastmod)),
            "changefreq": self._kept("changefreq", changefreq, frequency),
            "priority": self._kept("priority", priority, decimal and re.sub(r"\.$", ".0", decimal)),
        }
        lines = [_element("", name, value) for name, value in fields.items() if value]
        if images or alternates or videos or news is not None:
            lines += self._links(alternates, loc)
            lines += self._images(images, loc)
            lines += filter(None, (self._video(video, loc) for video in videos))
            lines += filter(None, [None if news is None else self._news(news)])
        return f"  <{self.tag}>\n    " + "\n    ".join(lines) + f"\n  </{self.tag}>\n"

    def _links(self, alternates: list[list[str]], page: str) -> Iterator[str]:
        for written, href in alternates:
            code = self._kept("hreflang", written or "none", _language(written))
            if code and (url := self._address("href", href or " ", page)):
                yield f'<xhtml:link rel="alternate" hreflang="{code}" href={quoteattr(url)}/>'

    def _images(self, listed: list[list[str]], page: str) -> Iterator[str]:
        self.dropped["image"] += len(listed[1000:])
        for written, *more in listed[:1000]:
            if url := self._address("image", written, page):
                details = _flat("image", _IMAGE_TAGS, dict(zip(more[::2], more[1::2], strict=True)))
                yield f"<image:image>{_element('image', 'loc', url)}{details}</image:image>"

    def _video(self, written: dict[str, Any], page: str) -> str | None:
        video = dict(written)
        for name, _ in video_faults(written, page):
            if name in ("tag", "description") and video.get(name):
                video[name] = video[name][: 32 if name == "tag" else 2048]
            elif name.endswith("_date") and (date := _w3c(str(video[name]))):
                video[name] = date
            else:
                video.pop(name, None)
        if next(video_faults(video, page), None):
            self.dropped["video"] += 1
            return None
        self.mended["video"] += video != written
        return f"<video:video>{_flat('video', _VIDEO_TAGS, video)}</video:video>"

    def _news(self, written: dict[str, Any]) -> str | None:
        news = {**written, "publication_date": _w3c(str(written.get("publication_date", "")))}
        if not all(news.get(name) for name in NEWS_FIELDS):
            self.dropped["news"] += 1
            return None
        self.mended["news"] += news != written
        publication = _flat(
            "news", ("name", "language"), {k.removeprefix("publication_"): news[k] for k in news}
        )
        rest = _flat("news", _NEWS_TAGS, news)
        return f"<news:news><news:publication>{publication}</news:publication>{rest}</news:news>"
