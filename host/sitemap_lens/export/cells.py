"""The cells of an exported row: a page, or one of its images, alternates or videos."""

from typing import Literal

from ..store import sql
from ..store.query import NOT_CHECKED
from ..store.view import View
from .formats import Cell

Items = Literal["images", "alternates", "videos"]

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


def page_cells(view: View) -> list[Cell]:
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
    if "status" in view.columns:
        status = f"coalesce(status, '{NOT_CHECKED}')"
        number_or_word = f"coalesce(to_json(TRY_CAST(status AS INTEGER)), to_json({status}))"
        cells += [Cell("status", status, number_or_word), _text("redirect")]
        cells += [Cell("noindex", "noindex", "noindex", safe=True), _text("canonical")]
    return cells


def item_rows(items: Items, selection: str) -> str:
    """Turns a selection of pages into one of their items."""
    return f"FROM (SELECT loc, sitemap, unnest({_ITEM_LISTS[items]}) AS item FROM (SELECT * {selection}))"


def item_cells(view: View, items: Items) -> list[Cell]:
    if items == "images":
        details = "list_filter(range(2, len(item), 2), lambda n: item[n] = '{}')[1] + 1"
        cells = [_text("image", "item[1]")]
        cells += [_text(name, f"nullif(item[{details.format(name)}], '')") for name in _IMAGE_DETAILS]
    elif items == "alternates":
        cells = [_text("hreflang", "item[1]"), _text("href", "item[2]")]
    else:
        cells = [Cell(name, f"(item ->> '{name}')", f"(item -> '{name}')") for name in _VIDEO_DETAILS]
    return [_text("loc"), *cells, *([_text("sitemap")] if "sitemap" in view.columns else [])]
