"""Rules about images, videos and news."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from ..base.dates import is_w3c, read_date
from ..base.messages import excerpt
from ..loading.files import File
from ..store import sql
from .rule import Context, Found, rule, select

_RETIRED_IMAGE_TAGS = "['caption', 'title', 'geo_location', 'license']"
_RETIRED_VIDEO_TAGS = ("category", "gallery_loc", "price", "tvshow")
MAX_NEWS = 1000
NEWS_FIELDS = {
    "publication_name": "<news:name>",
    "publication_language": "<news:language>",
    "publication_date": "<news:publication_date>",
    "title": "<news:title>",
}
Details = dict[str, Any]


def _decoded(context: Context, column: str) -> Iterator[tuple[File, int, str, Any]]:
    if context.having(column):
        having = f"{context.pages} WHERE {column} IS NOT NULL"
        rows = f"SELECT rank, id, loc, {column} FROM {having} ORDER BY position"
        for rank, row, loc, text in context.database.stream(rows, context.cancel):
            yield context.files[rank], row, loc, json.loads(text)


def _first(details: Details, name: str) -> str:
    value = details.get(name, "")
    return str(value[0] if isinstance(value, list) else value)


@rule(
    "invalid-image",
    "error",
    "G",
    "An image has no address, or a page has over 1,000",
    "Give each image an <image:loc>, and list at most 1,000 for a page.",
)
def invalid_image(context: Context) -> Iterator[Found | str]:
    yield from context.noted("no-image-loc")
    if context.having("images"):
        images = sql.count("images")
        yield select(context.pages, f"{images} > 1000", f"format('The page lists {{:,}} images.', {images})")


def video_faults(video: Details, page: str) -> Iterator[tuple[str, str]]:
    """Each fault's element and message."""
    for name in ("thumbnail_loc", "title", "description"):
        if not _first(video, name):
            yield name, f"The video has no <video:{name}>."
    if len(_first(video, "description")) > 2048:
        yield "description", "The video's description is longer than 2,048 characters."
    if not _first(video, "content_loc") and not _first(video, "player_loc"):
        yield "", "The video has neither <video:content_loc> nor <video:player_loc>."
    for name in ("content_loc", "player_loc"):
        if _first(video, name) == page:
            yield name, f"<video:{name}> is the page's own address."
    for name, low, high in (("duration", 1, 28_800), ("rating", 0, 5)):
        text = _first(video, name)
        digits = text.replace(".", "", name == "rating")
        if name in video and not (digits.isascii() and digits.isdigit() and low <= float(text) <= high):
            yield name, f"The {name} {excerpt(text)} is not a number from {low} to {high:,}."
    if len(video.get("tag", ())) > 32:
        yield "tag", f"The video has {len(video['tag'])} tags; the limit is 32."
    for name in ("publication_date", "expiration_date"):
        if name in video and not is_w3c(_first(video, name)):
            yield name, f"<video:{name}> {excerpt(_first(video, name))} is not a valid W3C date."


@rule(
    "invalid-video",
    "error",
    "G",
    "A video lacks a field or has a wrong value",
    "Give it a thumbnail, a title, a description, and a content or player address that is not the page's; "
    "keep the other values in range.",
)
def invalid_video(context: Context) -> Iterator[Found]:
    for file, row, loc, videos in _decoded(context, "videos"):
        for number, video in enumerate(videos):
            for name, message in video_faults(video, loc):
                yield Found(file, message, None, row, f"video {number} {name}", loc)


@rule(
    "invalid-news",
    "error",
    "G",
    "A news entry lacks a field, or a file has over 1,000",
    "Give each entry a publication name and language, a W3C date and a title; keep to 1,000 for a file.",
)
def invalid_news(context: Context) -> Iterator[Found]:
    seen: Counter[File] = Counter()
    for file, row, loc, news in _decoded(context, "news"):
        seen[file] += 1
        if seen[file] == MAX_NEWS + 1:
            yield Found(file, "The file has more than 1,000 news entries.", None, row, "news 0", loc)
        if lacking := [tag for name, tag in NEWS_FIELDS.items() if not _first(news, name)]:
            yield Found(file, f"The news entry has no {', '.join(lacking)}.", None, row, "news 0", loc)
        if (date := _first(news, "publication_date")) and not is_w3c(date):
            message = f"The publication date {excerpt(date)} is not a valid W3C date."
            yield Found(file, message, None, row, "news 0 publication_date", loc)


@rule(
    "stale-news",
    "warning",
    "G",
    "News published more than two days ago",
    "Take the entry, or its <news:news>, out of the news sitemap after two days.",
)
def stale_news(context: Context) -> Iterator[Found]:
    for file, row, loc, news in _decoded(context, "news"):
        written = _first(news, "publication_date")
        if (date := read_date(written)) and file.fetched_at:
            # A date without a time may mean the end of that day.
            allowed = timedelta(days=2 if ":" in written else 3)
            if file.fetched_at.replace(tzinfo=None) - date[1] > allowed:
                message = f"It was published {excerpt(written)}, more than two days before the retrieval."
                yield Found(file, message, None, row, "news 0 publication_date", loc)


@rule(
    "retired-tag", "note", "G", "A tag that Google no longer reads", "It does no harm, and can be left out."
)
def retired_tag(context: Context) -> Iterator[Found | str]:
    if context.having("images"):
        listed = sql.items("images")
        images = f"""(
            SELECT rank, id, loc, unnest({listed}) AS image, unnest(range({sql.count("images")})) AS number
            FROM {context.pages} WHERE contains(images, chr(29))
        )"""
        tags = f"list_filter(image, lambda part, n: n % 2 = 0 AND part IN {_RETIRED_IMAGE_TAGS})"
        message = "'The image has <image:' || array_to_string(tags, '>, <image:') || '>.'"
        place = "concat_ws(' ', 'image', number, tags[1])"
        yield select(f"(SELECT *, {tags} AS tags FROM {images})", "len(tags) > 0", message, place)
    for file, row, loc, videos in _decoded(context, "videos"):
        for number, video in enumerate(videos):
            if found := [tag for tag in _RETIRED_VIDEO_TAGS if any(name.startswith(tag) for name in video)]:
                message = f"The video has {', '.join(f'<video:{tag}>' for tag in found)}."
                yield Found(file, message, None, row, f"video {number} {found[0]}", loc)
