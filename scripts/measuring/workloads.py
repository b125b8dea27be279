"""Generates the workloads from a seed and serves them on loopback, until standard input closes."""

import gzip
import random
import sys
import threading
import time
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import NamedTuple

LATENCY = 0.1
_NAMESPACE = 'xmlns="http://www.sitemaps.org/schemas/sitemap/0.9"'
_EXTENSIONS = ' xmlns:image="http://www.google.com/schemas/sitemap-image/1.1" xmlns:xhtml="http://www.w3.org/1999/xhtml"'
_SECTIONS = ("blog", "products", "news", "help", "category", "guides", "events", "people")
_SYLLABLES = ("ka", "lo", "mi", "ra", "ten", "vo", "su", "pel", "dor", "an", "is", "gu", "fe", "ty", "nor")


class Workload(NamedTuple):
    about: str
    children: int  # 0 for a single file
    urls: int  # in each file
    folder: str

    @property
    def start(self) -> str:
        return f"/{self.folder}/sitemap.xml"


WORKLOADS = {
    "A": Workload("50,000 URLs with four fields", 0, 50_000, "a"),
    "A&": Workload("A with a bare & in every 50th URL", 0, 50_000, "bare"),
    "B": Workload("A with 2 images and 4 alternates each", 0, 50_000, "b"),
    "C": Workload("1M URLs in 20 gzipped files", 20, 50_000, "c"),
    "D": Workload("200 files of 500 URLs, 100 ms latency each", 200, 500, "slow"),
    "E": Workload("10M URLs in 200 gzipped files", 200, 50_000, "e"),
}


def _entries(name: str, numbers: range, site: str, chance: random.Random) -> Iterator[str]:
    words = ["".join(chance.choices(_SYLLABLES, k=3)) for _ in range(2000)]
    first = datetime(2022, 1, 1, tzinfo=UTC)
    for number in numbers:
        path = f"{chance.choice(_SECTIONS)}/{chance.choice(words)}-{chance.choice(words)}-{number}"
        query = "?colour=red&size=2" if name == "A&" and number % 50 == 0 else ""
        more = ""
        if name == "B":
            images = (f"<image:loc>{site}/img/{number}-{n}.jpg</image:loc>" for n in (1, 2))
            more = "".join(f"<image:image>{image}</image:image>" for image in images) + "".join(
                f'<xhtml:link rel="alternate" hreflang="{code}" href="{site}/{code}/{number}"/>'
                for code in ("en", "de", "fr", "es")
            )
        yield (
            f"<url><loc>{site}/{path}{query}</loc>"
            f"<lastmod>{(first + timedelta(seconds=chance.randrange(10**8))).isoformat()}</lastmod>"
            f"<changefreq>{chance.choice(('daily', 'weekly', 'monthly'))}</changefreq>"
            f"<priority>0.{chance.randint(1, 9)}</priority>{more}</url>\n"
        )


def _document(root: str, attributes: str, entries: Iterator[str]) -> bytes:
    body = "".join(entries)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n<{root} {attributes}>\n{body}</{root}>\n'.encode()


def generate(name: str, root: Path, origin: str, seed: int) -> None:
    workload, chance = WORKLOADS[name], random.Random(seed)
    (folder := root / workload.folder).mkdir()

    def urlset(file: int) -> bytes:
        numbers = range(file * workload.urls, (file + 1) * workload.urls)
        entries = _entries(name, numbers, "https://www.example.com", chance)
        return _document("urlset", _NAMESPACE + _EXTENSIONS * (name == "B"), entries)

    if not workload.children:
        (folder / "sitemap.xml").write_bytes(urlset(0))
        return
    names = [f"part-{number:03}.xml{'' if name == 'D' else '.gz'}" for number in range(workload.children)]
    for number, child in enumerate(names):
        (folder / child).write_bytes(urlset(number) if name == "D" else gzip.compress(urlset(number), 5))
    listed = (f"<sitemap><loc>{origin}/{workload.folder}/{child}</loc></sitemap>\n" for child in names)
    (folder / "sitemap.xml").write_bytes(_document("sitemapindex", _NAMESPACE, listed))


class _Handler(SimpleHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if self.path.startswith("/slow/part"):
            time.sleep(LATENCY)
        super().do_GET()

    def log_message(self, format: str, *args: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 128

    def handle_error(self, request: object, client_address: object) -> None:
        """The browser hangs up on a sitemap as soon as the reader takes over."""


def main(folder: str, seed: str, *names: str) -> None:
    with _Server(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        origin = f"http://127.0.0.1:{server.server_port}"
        for name in names:
            generate(name, Path(folder), origin, int(seed))
        Path(folder, "page.html").write_text("<!doctype html><title>Page</title>" + "<p>Text" * 200)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        print(origin, flush=True)
        sys.stdin.read()


if __name__ == "__main__":
    main(*sys.argv[1:])
