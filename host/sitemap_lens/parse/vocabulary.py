"""The names in sitemaps and feeds, however they are typed."""

from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from ..base.terms import SITEMAP_NAMESPACE

FIELDS = ("loc", "lastmod", "changefreq", "priority")
ITEMS = frozenset({"image", "video", "news", "link"})
ITEM_VALUES = frozenset(
    {"loc", "title", "caption", "geolocation", "license", "thumbnailloc", "contentloc", "playerloc"}
    | {"description", "duration", "rating", "tag", "publicationdate", "expirationdate", "viewcount"}
    | {"familyfriendly", "name", "language", "keywords"}
)
USUAL_NAMESPACES = {
    "image": "http://www.google.com/schemas/sitemap-image/1.1",
    "video": "http://www.google.com/schemas/sitemap-video/1.1",
    "news": "http://www.google.com/schemas/sitemap-news/0.9",
    "xhtml": "http://www.w3.org/1999/xhtml",
    "sm": SITEMAP_NAMESPACE,
}
_SPELLINGS = {"lastmodified": "lastmod", "changefrequency": "changefreq"}


class Role(Enum):
    CONTAINER = auto()  # urlset, channel
    ENTRY = auto()  # url, item
    FIELD = auto()  # loc, lastmod
    ITEM = auto()  # image:image
    VALUE = auto()  # image:loc
    OTHER = auto()


class Grammar(NamedTuple):
    containers: frozenset[str]
    entries: frozenset[str]
    fields: frozenset[str]


SITEMAP = Grammar(frozenset({"urlset", "sitemapindex"}), frozenset({"url", "sitemap"}), frozenset(FIELDS))
FEED = Grammar(
    frozenset({"rss", "channel", "feed", "rdf"}),
    frozenset({"item", "entry"}),
    frozenset({"link", "guid", "id", "title", "pubdate", "updated", "published"}),
)


@lru_cache(maxsize=1024)
def normal_name(local_name: str) -> str:
    """`LastMod`, `last_mod` and `last-modified` are all `lastmod`."""
    name = local_name.lower().replace("-", "").replace("_", "")
    return _SPELLINGS.get(name, name)


@lru_cache(maxsize=1024)
def split_tag(tag: str) -> tuple[str, str]:
    """The namespace and plain name of an lxml tag."""
    namespace, _, name = tag.rpartition("}")
    return namespace[1:], normal_name(name)


def is_sitemap_namespace(uri: str) -> bool:
    return uri.rstrip("/").endswith(("/sitemap/0.9", "/sitemap/0.84"))


def in_protocol(namespace: str, entry_namespace: str) -> bool:
    """Whether a tag belongs to the protocol, and not to an extension."""
    return not namespace or namespace == entry_namespace or is_sitemap_namespace(namespace)
