"""The cells of an exported row: a page, or one of its images, alternates or videos."""

from collections.abc import Iterable
from typing import Literal

from ..base.cancel import Cancel
from ..base.errors import UsageError
from ..parse.rows import COLUMNS, CR, LF
from . import sql
from .lines import Cell
from .query import NOT_CHECKED
from .view import View

Items = Literal["images", "alternates", "videos", "redirects"]

_IMAGE_DETAILS = ("title", "caption", "geo_location", "license")
_VIDEO_DETAILS = (
    *("title", "description", "thumbnail_loc", "content_loc", "player_loc", "duration", "publication_date"),
    *("expiration_date", "rating", "view_count", "family_friendly", "live", "uploader", "tag"),
)
_ITEM_LISTS: dict[Items, str] = {
    "images": sql.items("images"),
    "alternates": sql.items("alternates"),
    "videos": "json_extract(videos, '$[*]')",
}


def _text(name: str, value: str | None = None) -> Cell:
    return Cell(name, value or name, value or name)


def _change_cell(name: str) -> Cell:
    if name.endswith("_priority"):
        return Cell(name, name, sql.priority(name))
    return Cell(name, name, name, safe=name.endswith(("_images", "_alternates", "_videos", "_news")))


def _page_cells(view: View) -> list[Cell]:
    if "change" in view.columns:
        return [_change_cell(name) for name in view.columns]
    cells = [_text("loc"), _text("lastmod")]
    if view.listing:
        return cells

    def listed(name: str, value: str) -> Cell:
        present = name in view.columns
        return Cell(name, sql.count(name) if present else None, value if present else "[]", safe=True)

    link = "{'hreflang': part[1], 'href': part[2]}"
    cells += [
        _text("changefreq"),
        Cell("priority", "priority", sql.PRIORITY),
        listed("images", f"list_transform({sql.items('images')}, lambda part: part[1])"),
        listed("alternates", f"list_transform({sql.items('alternates')}, lambda part: {link})"),
    ]
    if "videos" in view.features:
        cells.append(listed("videos", "coalesce(videos, '[]')::JSON"))
    if "news" in view.features:
        cells.append(Cell("news", None, "news::JSON"))
    if "sitemap" in view.columns:
        cells.append(_text("sitemap"))
    if "times_listed" in view.columns:
        cells += [Cell("sitemaps", None, "sitemaps")] if "sitemap" in view.columns else []
        cells.append(Cell("times_listed", "times_listed", "times_listed", safe=True))
    if "status" in view.columns:
        status = f"coalesce(status, '{NOT_CHECKED}')"
        number_or_word = f"coalesce(to_json(TRY_CAST(status AS INTEGER)), to_json({status}))"
        cells += [Cell("status", status, number_or_word), _text("redirect")]
        cells += [Cell("noindex", "noindex", "noindex", safe=True), _text("canonical")]
    return cells


def _item_rows(items: Items, selection: str) -> str:
    """Turns a selection of pages into one of their items."""
    return f"FROM (SELECT loc, sitemap, unnest({_ITEM_LISTS[items]}) AS item FROM (SELECT * {selection}))"


def _item_cells(view: View, items: Items) -> list[Cell]:
    if items == "images":
        details = "list_filter(range(2, len(item), 2), lambda n: item[n] = '{}')[1] + 1"
        cells = [_text("image", "item[1]")]
        cells += [_text(name, f"nullif(item[{details.format(name)}], '')") for name in _IMAGE_DETAILS]
    elif items == "alternates":
        cells = [_text("hreflang", "item[1]"), _text("href", "item[2]")]
    else:
        cells = [Cell(name, f"(item ->> '{name}')", f"(item -> '{name}')") for name in _VIDEO_DETAILS]
    return [_text("loc"), *cells, *([_text("sitemap")] if "sitemap" in view.columns else [])]


def stored_cells() -> list[Cell]:
    return [_text(name, f"replace(replace({name}, chr(10), '{LF}'), chr(13), '{CR}')") for name in COLUMNS]


def rows_and_cells(
    view: View, items: Items | None, cancel: Cancel, pages: Iterable[tuple[str, bool]] | None = None
) -> tuple[Iterable[tuple[str, bool]], list[Cell]]:
    """The selections of an export, as `View.selections` gives them unless `pages` does, and their cells."""
    pages = pages or view.selections(cancel)
    if not items:
        return pages, _page_cells(view)
    if (items == "redirects") != ("change" in view.columns):
        raise UsageError("Only a comparison starts a redirect map, and only pages have images or videos.")
    if items == "redirects":
        absent = ((f"FROM (SELECT * {rows}) WHERE change = 'absent'", tables) for rows, tables in pages)
        return absent, [_text("from", "loc"), _text("to", "NULL::TEXT")]
    return ((_item_rows(items, rows), tables) for rows, tables in pages), _item_cells(view, items)
