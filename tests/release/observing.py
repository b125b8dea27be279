"""What a program can see of Sitemap Lens. Run as a script in a release's checkout, it records that release:

    python tests/release/observing.py FOLDER

The recordings are never edited. `test_release.py` makes the same observations of today's code.
"""

import base64
import contextlib
import dataclasses
import datetime
import gzip
import inspect
import io
import json
import os
import re
import sys
import tempfile
import zlib
from pathlib import Path

import click
import duckdb
import openpyxl
from click.testing import CliRunner

import sitemap_lens
from sitemap_lens.cli.commands import with_commands
from support import HostProcess, Site, alternate, image, index, news, page, redirect, url, urlset, video

A = "https://a.example/"
LINKS = alternate("en", A + "blog/é") + alternate("fr-CA", A + "fr/")
PAGES = [
    url(A + "blog/é", image(A + "i.png", "<image:title>T</image:title>") + LINKS, lastmod="2024-03-01"),
    url(A + "blog/b?x=1&y=2", lastmod="2024-05-02T10:00:00+02:00", changefreq="daily", priority="0.8"),
    url(A + 'shop/a,"b"', video() + news("2020-01-01"), lastmod="1 March 2023", priority="0,5"),
    url("=1+1"),
    url(A + "blog/b?x=1&y=2"),
]
OLD = urlset(*PAGES)
NEW = urlset(url(A + "blog/é", lastmod="2024-04-01"), PAGES[1], A + "new")
LINE_FORMATS = ("txt", "csv", "tsv", "json", "jsonl")


def serve(site):
    site["/fine"], site["/moved"] = page(), redirect("/fine", 301)
    site["/hidden"] = page('<meta name="robots" content="noindex"><link rel="canonical" href="/fine">')
    own = urlset(*(site / name for name in ("fine", "moved", "hidden", "gone")))
    children = [
        site.add("/a.xml", OLD),
        site.add("/own.xml.gz", gzip.compress(own)),
        site.add("/cut.xml", urlset(A + "c", A + "d")[:-20]),
        site / "missing.xml",
    ]
    site["/robots.txt"] = f"Sitemap: {site / 'index.xml'}\n".encode()
    return site.add("/index.xml", index(*(url(child, tag="sitemap", lastmod="2024") for child in children)))


def plain(value):
    if dataclasses.is_dataclass(value):
        return dataclasses.asdict(value)
    return value.isoformat() if isinstance(value, datetime.date) else str(value)


def steady(value, site=None):
    """As JSON holds it, without what differs from run to run: the port, and times of retrieval."""
    text = json.dumps(value, default=plain)
    if site:
        text = re.sub(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", "TIME", text.replace(site.host, "HOST"))
    return json.loads(text)


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    default = lambda p: "a function" if inspect.isfunction(p.default) else repr(p.default)  # noqa: E731
    positional = [p.name for p in parameters if p.kind is p.POSITIONAL_OR_KEYWORD]
    return {
        "places": {name: place for place, name in enumerate(positional)},
        "defaults": {p.name: default(p) for p in parameters if p.default is not p.empty},
        "required": [p.name for p in parameters if p.default is p.empty and p.kind is not p.VAR_KEYWORD],
    }


def names():
    found = {}
    for name in sitemap_lens.__all__:
        value = getattr(sitemap_lens, name)
        if inspect.isfunction(value) or dataclasses.is_dataclass(value):
            found[name] = signature(value)
        elif inspect.isclass(value) and issubclass(value, Exception):
            found[name] = dict.fromkeys((base.__name__ for base in value.__mro__), True)
        elif inspect.isclass(value):
            members = inspect.getmembers(value, inspect.isfunction)
            found[name] = {key: signature(member) for key, member in members if key[0] != "_"}
        else:
            found[name] = type(value).__name__
    return found


def options():
    def describe(parameter):
        choices = dict.fromkeys(getattr(parameter.type, "choices", ()), True)
        return {"flag": getattr(parameter, "is_flag", False), "values": parameter.nargs, "choices": choices}

    return {
        name: {
            "arguments": [p.required for p in command.params if isinstance(p, click.Argument)],
            **{o: describe(p) for p in command.params if isinstance(p, click.Option) for o in p.opts},
        }
        for name, command in with_commands().commands.items()
    }


def sheets(path):
    book = openpyxl.load_workbook(path)
    return {name: list(book[name].values) for name in ("URLs", "Files", "Findings") if name in book}


def parquet(path):
    rows = duckdb.sql(f"FROM '{path}'")
    return [rows.columns, list(map(str, rows.types)), rows.project("COLUMNS(*)::TEXT").fetchall()]


def outputs(snapshot, folder):
    """The bytes of each export. They are made from a snapshot, whose addresses and times are fixed."""
    duckdb.sql("SET TimeZone = 'UTC'")
    (new := folder / "new.xml").write_bytes(NEW)
    lines = [f"urls S --format {name}" for name in (*LINE_FORMATS, "xml")]
    lines += [f"urls - --format {name}" for name in (*LINE_FORMATS, "xml")]
    lines += [f"urls S --no-follow --format {name}" for name in ("csv", "json", "xml")]
    lines += [f"urls S --unique --format {name}" for name in ("csv", "json")]
    lines += [
        f"urls S --items {items} --format {name}"
        for items in ("images", "alternates", "videos")
        for name in ("txt", "csv", "json")
    ]
    lines += [f"urls S --sort {key}" for key in ("loc", "lastmod:desc", "priority", "images:desc", "sitemap")]
    lines += ["urls S --contains BLOG/%C3%A9", "urls S --section a.example/blog", "urls S --only own"]
    lines += ["urls S --modified-since 2024-01-01 --modified-until 2024-04-01 --format csv --no-bom"]
    lines += ["urls S --rule invalid-priority"]
    lines += [f"check S --format {name}" for name in ("json", "csv")]
    lines += [f"diff - NEW --format {name}" for name in LINE_FORMATS]
    lines += ["diff - NEW --redirect-map --format csv", "diff - NEW --change added", "diff S NEW"]
    lines += ["diff - NEW --map-host a.example=b.example --sort old_lastmod:desc --format csv"]
    lines += ["overview S --format json", f"details S {A}blog/é", "source -", "convert -"]
    lines += ["xpath - //d:loc", "xpath - //d:lastmod --format json"]
    found = {}

    def command(line, *more):
        words = [{"S": str(snapshot), "NEW": new.name}.get(word, word) for word in line.split()]
        with contextlib.chdir(folder):
            done = CliRunner().invoke(with_commands(), [*words, *more], input=OLD, standalone_mode=False)
        assert done.exception is None, (line, done.exception)
        return [done.return_value, done.stdout_bytes.decode()]

    for line in lines:
        found[line] = command(line)
    for line in ("urls S", "diff S NEW"):
        for name, read in {"xlsx": sheets, "parquet": parquet}.items():
            found[f"{line} -o {name}"] = [command(line, "-o", f"out.{name}")[0], read(folder / f"out.{name}")]
    # It holds the time at which NEW was read.
    del found["diff S NEW -o xlsx"][1]["Files"]
    command("urls S --report report.json")
    return steady({**found, "report": json.loads((folder / "report.json").read_bytes())})


def library(site):
    with sitemap_lens.load(serve(site)) as sitemap, sitemap_lens.load(NEW) as new:
        audit, difference, target = sitemap.check(), sitemap.diff(new), io.BytesIO()
        audit.export(target)
        written = sitemap.export(io.BytesIO(), "xml")
        found = {
            "report": [sitemap.report, sitemap.complete],
            "rows": [list(sitemap), list(sitemap.rows(unique=True, sort="lastmod:desc", contains="blog"))],
            "counts": [sitemap.count(section=A + "blog/"), sitemap.undated(modified_since="2024-01-01")],
            "written": [int(written), written.left_out],
            "audit": [audit.groups, audit.errors, audit.remark, list(audit), json.loads(target.getvalue())],
            "findings": [audit.first("invalid-priority"), audit.of_page("=1+1")],
            "overview": [sitemap.overview(), sitemap.sections("a.example")],
            "details": sitemap.details(A + "blog/é"),
            "text": [sitemap.text(site / "a.xml"), sitemap.xpath("count(//d:loc)")],
            "diff": [difference.counts, difference.old, difference.new, list(difference)],
            "status": [sitemap.check_status(), list(sitemap.rows(status="checked"))],
        }
    return steady(found, site)


def conversation(site):
    """Every request on the native port, with its final reply. Numbers of rows and views are opaque."""
    host, said = HostProcess(), []

    def ask(type, **fields):
        reply = host.final(host.send(type, **fields))
        said.append([type, json.loads(json.dumps(reply))])
        result = said[-1][1].get("result", {})
        for holder in (said[-1][1], *(result.get("rows", ()) if type in ("view", "rows") else ())):
            del holder["id"]
        for name in ("view", "revision", "version"):
            result.pop(name, None)
        if "capabilities" in result:
            result["capabilities"] = dict.fromkeys(result["capabilities"], True)
        return reply.get("result")

    def file(type, **fields):
        host.received = zlib.decompressobj(), bytearray()
        ask(type, **fields)
        said[-1].append(host.received[1].decode())

    ask("hello", protocol=1)
    ask("view", own=True, filters={})
    ask("open", url=serve(site), site=False)
    ask("view", own=True, filters={})
    ask("load", files=[1])
    ask("load")
    ask("load", retry=True)
    ask("files", offset=0, limit=10, gaps_first=True)
    table = ask("view", own=False, filters={}, limit=3)
    ask("rows", view=table["view"], offset=3, limit=10)
    ask("rows", view=999, offset=0, limit=1)
    file("export", view=table["view"], format="csv")
    file("export", view=table["view"], format="json", items="images")
    ask("check")
    ask("findings", rule="invalid-priority")
    ask("findings", row=table["rows"][2]["id"])
    ask("details", row=table["rows"][0]["id"])
    filters = {"contains": "a", "since": "2024-01-01", "until": "2024-12-31", "section": "a.example/blog"}
    ask("view", own=False, filters={**filters, "sort": "lastmod", "descending": True, "unique": True})
    ask("view", own=False, filters={"rule": "invalid-priority", "status": None, "change": None})
    ask("view", own=False, filters={"sort": "nothing"})
    ask("overview")
    ask("sections", parent="a.example", limit=1)
    ask("lookup", url=A + "blog/%C3%A9/")
    ask("source", file=1, offset=2, limit=2)
    ask("seek", file=1, line=4)
    ask("xpath", file=1, expression="//d:lastmod")
    ask("matches", offset=1, limit=5)
    file("convert", file=3)
    ask("status", view=table["view"], limit=10)
    ask("view", own=False, filters={"status": "problem"})
    ask("snapshot", name="pinned")
    ask("snapshots", action="rename", name="pinned", new_name="renamed")
    ask("upload", data=base64.b64encode(NEW).decode(), first=True, slot=1)
    ask("compare", old={"url": "snapshot:renamed"}, new={"name": "new.xml", "slot": 1})
    changes = ask("view", own=False, compared=True, filters={"change": "changed"})
    file("export", view=changes["view"], format="tsv")
    ask("snapshots", action="delete", name="renamed")
    for type in ("cancel", "ack"):
        ask(type, target=1)
    ask("relay", fetch=1, end="complete")
    host.close()
    return steady(said, site)


def record(folder):
    folder.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["SITEMAP_LENS_SNAPSHOTS"] = scratch
        site = Site()
        with sitemap_lens.load(serve(site)) as sitemap:
            snapshot = sitemap.snapshot(folder.resolve() / "snapshot.sitemaplens")
        for name, observed in {
            "names": names(),
            "options": options(),
            "outputs": outputs(snapshot, Path(scratch)),
            "library": library(site),
            "conversation": conversation(site),
        }.items():
            text = json.dumps(observed, indent=1, ensure_ascii=False)
            (folder / f"{name}.json").write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    record(Path(sys.argv[1]))
