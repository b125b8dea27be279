"""Words and limits that every layer shares."""

from typing import Literal

VERSION = "0.1.0"

Kind = Literal["urlset", "index", "text", "feed", "robots", "table"]
State = Literal["read", "repaired", "truncated", "failed", "skipped"]
Change = Literal["added", "absent", "changed", "unknown"]
FormatName = Literal["txt", "csv", "tsv", "json", "jsonl", "xlsx", "parquet", "xml"]
StatusFilter = Literal["checked", "unchecked", "ok", "problem", "redirect", "error", "noindex", "canonical"]
Severity = Literal["error", "warning", "note"]

FREQUENCIES = ("always", "hourly", "daily", "weekly", "monthly", "yearly", "never")

MAX_FILE_BYTES = 256 * 1024 * 1024
MAX_SNAPSHOT_BYTES = 64 * MAX_FILE_BYTES
MAX_INDEX_DEPTH = 10
MAX_FILES = 100_000
MAX_REDIRECTS = 10
MAX_ELEMENT_DEPTH = 256

SITEMAP_NAMESPACE = "http://www.sitemaps.org/schemas/sitemap/0.9"


class SitemapError(Exception):
    """Something could not be done. The message names the cause and what to do next."""


class UsageError(SitemapError, ValueError):
    """An argument cannot be understood."""


class Cancelled(SitemapError):
    """The user stopped the work."""

    def __init__(self) -> None:
        super().__init__("Cancelled.")


class Unreadable(SitemapError):
    """One file gave no rows. `cause` is a stable word for the kind of fault."""

    def __init__(self, cause: str, message: str) -> None:
        super().__init__(message)
        self.cause = cause


def too_large() -> Unreadable:
    return Unreadable(
        "limit",
        f"It is larger than the limit of {MAX_FILE_BYTES >> 20} MB per file, unzipped. "
        "Split it into several sitemaps and list them in an index.",
    )


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def excerpt(text: str, width: int = 60) -> str:
    """A short, one-line quotation for a message."""
    line = " ".join(text.strip()[: width * 4].split())
    return f"“{line[:width]}…”" if len(line) > width else f"“{line}”"
