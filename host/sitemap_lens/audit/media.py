"""Rules about images, videos and news."""

import json
from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from ..base.dates import is_w3c, read_date
from ..base.messages import Message, clipped
from ..loading.files import File
from ..store import sql
from ..store.findings import Selection, cell
from .rule import Context, Found, rule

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
        having = f"{context.tables.pages} WHERE {column} IS NOT NULL"
        rows = f"SELECT rank, id, loc, {column} FROM {having} ORDER BY position"
        for rank, row, loc, text in context.tables.stream(rows):
            yield context.files[rank], row, loc, json.loads(text)


def _first(details: Details, name: str) -> str:
    value = details.get(name, "")
    return str(value[0] if isinstance(value, list) else value)


@rule("error", "G")
def invalid_image(context: Context) -> Iterator[Found | Selection]:
    yield from context.noted("no-image-loc")
    if context.having("images"):
        images = sql.count("images")
        message = Message("audit.images", count=cell(images, int))
        yield Selection(context.tables.pages, {f"{images} > 1000": message})


def video_faults(video: Details, page: str) -> Iterator[tuple[str, str]]:
    """Each fault's element and message."""
    for name in ("thumbnail_loc", "title", "description"):
        if not _first(video, name):
            yield name, Message("audit.video-lacks", tag=f"video:{name}")
    if len(_first(video, "description")) > 2048:
        yield "description", Message("audit.long-description")
    if not _first(video, "content_loc") and not _first(video, "player_loc"):
        yield "", Message("audit.no-video-address")
    for name in ("content_loc", "player_loc"):
        if _first(video, name) == page:
            yield name, Message("audit.own-address", tag=f"video:{name}")
    for name, low, high in (("duration", 1, 28_800), ("rating", 0, 5)):
        text = _first(video, name)
        digits = text.replace(".", "", name == "rating")
        if name in video and not (digits.isascii() and digits.isdigit() and low <= float(text) <= high):
            yield name, Message("audit.out-of-range", name=name, value=clipped(text), low=low, high=high)
    if len(video.get("tag", ())) > 32:
        yield "tag", Message("audit.tags", count=len(video["tag"]))
    for name in ("publication_date", "expiration_date"):
        if name in video and not is_w3c(_first(video, name)):
            yield name, Message("audit.tag-not-w3c", tag=f"video:{name}", value=clipped(_first(video, name)))


@rule("error", "G")
def invalid_video(context: Context) -> Iterator[Found]:
    for file, row, loc, videos in _decoded(context, "videos"):
        for number, video in enumerate(videos):
            for name, message in video_faults(video, loc):
                yield Found(file, message, None, row, f"video {number} {name}", loc)


@rule("error", "G")
def invalid_news(context: Context) -> Iterator[Found]:
    seen: Counter[File] = Counter()
    for file, row, loc, news in _decoded(context, "news"):
        seen[file] += 1
        if seen[file] == MAX_NEWS + 1:
            yield Found(file, Message("audit.much-news"), None, row, "news 0", loc)
        if lacking := [tag for name, tag in NEWS_FIELDS.items() if not _first(news, name)]:
            yield Found(file, Message("audit.news-lacks", tags=", ".join(lacking)), None, row, "news 0", loc)
        if (date := _first(news, "publication_date")) and not is_w3c(date):
            message = Message("audit.news-not-w3c", value=clipped(date))
            yield Found(file, message, None, row, "news 0 publication_date", loc)


@rule("warning", "G")
def stale_news(context: Context) -> Iterator[Found]:
    for file, row, loc, news in _decoded(context, "news"):
        written = _first(news, "publication_date")
        if (date := read_date(written)) and file.fetched_at:
            # A date without a time may mean the end of that day.
            allowed = timedelta(days=2 if ":" in written else 3)
            if file.fetched_at.replace(tzinfo=None) - date[1] > allowed:
                message = Message("audit.published", value=clipped(written))
                yield Found(file, message, None, row, "news 0 publication_date", loc)


@rule("note", "G")
def retired_tag(context: Context) -> Iterator[Found | Selection]:
    if context.having("images"):
        retired = f"list_filter(tags, lambda tag: tag IN {_RETIRED_IMAGE_TAGS}) AS retired"
        tags = cell("'<image:' || array_to_string(retired, '>, <image:') || '>'")
        yield Selection(
            f"(SELECT *, {retired} FROM {context.tables.images})",
            {"len(retired) > 0": Message("audit.image-has", tags=tags)},
            "concat_ws(' ', 'image', number, retired[1])",
        )
    for file, row, loc, videos in _decoded(context, "videos"):
        for number, video in enumerate(videos):
            if found := [tag for tag in _RETIRED_VIDEO_TAGS if any(name.startswith(tag) for name in video)]:
                message = Message("audit.video-has", tags=", ".join(f"<video:{tag}>" for tag in found))
                yield Found(file, message, None, row, f"video {number} {found[0]}", loc)
