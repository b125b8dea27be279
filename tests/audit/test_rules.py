from datetime import UTC, datetime, timedelta

import pytest

import sitemap_lens
from sitemap_lens.audit.run import RULES
from support import alternate, image, index, news, page, url, urlset, video

# Addresses are written on this origin, which stands for the loopback site's.
O = "http://site.invalid"  # noqa: E741
A, B, C = (f"{O}/{name}" for name in "abc")
NOW = datetime.now(UTC)
ROBOTS = f"User-agent: *\nDisallow: /private/\nAllow: /private/open\n\nSitemap: {O}/s.xml\n".encode()


def ago(**span):
    return (NOW - timedelta(**span)).strftime("%Y-%m-%dT%H:%M:%SZ")


def second(loc=B, more="", **fields):
    """A file whose second entry has `loc` on line 4 and all else on line 5."""
    return urlset(A, url(loc, more, **fields).replace("</loc>", "</loc>\n", 1))


def many(count, more="", **fields):
    return urlset(*(url(f"{A}{n}", more, **fields) for n in range(count)))


BOTH = alternate("en", A) + alternate("de", B)
CHILD = {"/a.xml": urlset(A)}

# Rule: faulty files with the line of the finding, and files that come close but are fine.
CASES = {
    "too-many-urls": ([(lambda: many(50_001), 2)], [lambda: many(50_000)]),
    "file-too-large": (
        [(lambda: urlset(A) + b" " * 52_428_800, 2)],
        [lambda: urlset("https://a.example/").ljust(52_428_800)],
    ),
    "malformed-xml": (
        [(second(more="&"), 5), (urlset(A, B)[:-20], 4)],
        [second(more="&amp;"), b"\n" + urlset(A)],
    ),
    "leading-whitespace": ([(b"\n" + urlset(A), 1)], [b"\xef\xbb\xbf" + urlset(A)]),
    "not-utf-8": (
        [
            (urlset(A).replace(b"UTF-8", b"windows-1251"), 1),
            (second(B + "é").replace("é".encode(), b"\xe9"), 4),
        ],
        [urlset(A + "é").replace(b"UTF-8", b"utf-8")],
    ),
    "wrong-namespace": (
        [(urlset(A).replace(b"http://www.sitemaps", b"https://www.sitemaps"), 2), (second(more="<x:y/>"), 5)],
        [
            f'<s:urlset xmlns:s="http://www.sitemaps.org/schemas/sitemap/0.9"><s:url><s:loc>{A}</s:loc></s:url></s:urlset>'.encode()
        ],
    ),
    "empty-sitemap": ([(urlset(), 2), (index(), 2)], [urlset(A)]),
    "unreadable-file": (
        [({"/s.xml": index(f"{O}/a.xml", f"{O}/gone.xml"), **CHILD}, 4)],
        [{"/s.xml": index(f"{O}/a.xml"), **CHILD}],
    ),
    "nested-index": (
        [
            (index(f"{O}/s.xml"), 3),
            ({"/s.xml": index(f"{O}/i.xml"), "/i.xml": index(f"{O}/a.xml"), **CHILD}, 3),
        ],
        [{"/s.xml": index(f"{O}/a.xml"), **CHILD}],
    ),
    "off-site-sitemap": (
        [(index("https://b.example/s.xml"), 3)],
        [{"/s.xml": index("https://b.example/s.xml"), "/robots.txt": b"Sitemap: https://b.example/s.xml"}],
    ),
    "missing-loc": (
        [
            (urlset(A, "<url><loc> </loc></url>"), 4),
            (urlset(A, f"<url>{image(B)}</url>"), 4),
            (urlset(A, f"<link>{B}</link>"), 4),
        ],
        [second()],
    ),
    "repeated-tag": (
        [(second(more="<priority>1</priority>", priority=1), 5), (second(more=f"<loc>{C}</loc>"), 5)],
        [second(more=image(A) * 2)],
    ),
    "relative-url": (
        [(second("/b"), 4), (second("//a.example/"), 4), (second("a.example:80/b"), 4), (index("/a.xml"), 3)],
        [second("HTTP://a.example")],
    ),
    "invalid-url": (
        [
            (second(loc), 4)
            for loc in (
                B + " c",
                B + '"',
                B + "%zz",
                B + "x" * 2048,
                "ftp://a.example/",
                "https:///b",
                "http://a.example,b/",
            )
        ],
        [
            second(loc)
            for loc in (B + "é?a[]=1&b='c'", B + "%C3%A9", "https://bücher.example", "http://[::1]:80/")
        ],
    ),
    "unexpected-host": (
        [(second("https://b.example/"), 4), (second(B.replace("http", "https")), 4)],
        [second(B.replace("http", "HTTP"))],
    ),
    "outside-folder": (
        [({"/s.xml": index(f"{O}/a/s.xml"), "/a/s.xml": urlset(A + "/1", A + "b")}, 4)],
        [{"/s.xml": index(f"{O}/a/s.xml"), "/a/s.xml": urlset(A + "/1", A)}],
    ),
    "duplicate-url": ([(second(A), 4)], [second(A + "/")]),
    "near-duplicate-url": (
        [(second(A + "/"), 4), (second(A.upper()), 4), (second(A.replace("http://", "https://www.")), 4)],
        [second(A)],
    ),
    "suspicious-url": (
        [(second(B + end), 4) for end in ("#top", "?a=1&amp;b=2", "?utm_source=x", ";jsessionid=1")],
        [second(B + "?side=1&page=2")],
    ),
    "invalid-lastmod": (
        [
            (second(lastmod=day), 5)
            for day in ("", "2026-02-30", "2026-03-14T10:00:00", "2026-03-14 10:00:00Z", "14.03.2026")
        ]
        + [(index(url("https://b.example/", "\n<lastmod>x</lastmod>", tag="sitemap")), 4)],
        [
            second(lastmod=day)
            for day in ("2020", "2020-03", "2020-02-29", "2020-03-14T10:00+01:00", "2020-03-14T10:00:00.5Z")
        ]
        + [
            f"<rss><channel><item><link>{A}</link>"
            "<pubDate>Sat, 14 Mar 2020 16:05:00 GMT</pubDate></item></channel></rss>".encode()
        ],
    ),
    "future-lastmod": (
        [(second(lastmod=ago(hours=-3)), 5), (second(lastmod="2999"), 5)],
        [second(lastmod=ago(hours=-12)[:10])],
    ),
    "uniform-lastmod": (
        [(many(50, lastmod="2020"), 3)],
        [many(49, lastmod="2020"), many(60), many(60, lastmod="2020").replace(b"2020", b"2021", 1)],
    ),
    "invalid-changefreq": (
        [(second(changefreq=word), 5) for word in ("Daily", "sometimes", "")],
        [second(changefreq="never")],
    ),
    "invalid-priority": (
        [(second(priority=n), 5) for n in ("1.1", "-0.1", "0,5", "1e0", "")],
        [second(priority=n) for n in ("0", "1.00", ".5")],
    ),
    "blocked-by-robots": (
        [
            (second(f"{O}/private/x"), 4),
            (
                {
                    "/s.xml": second(f"{O}/%C3%A9/x.pdf"),
                    "/robots.txt": "User-agent: Googlebot\nDisallow: /é/*.pdf$".encode(),
                },
                4,
            ),
        ],
        [
            second(f"{O}/private/open"),
            {
                "/s.xml": second(),
                "/robots.txt": b"User-agent: *\nDisallow: /\nUser-agent: googlebot\nDisallow:",
            },
        ],
    ),
    "not-in-robots": (
        [
            ({"/s.xml": second(), "/robots.txt": robots}, line)
            for robots, line in (
                (b"User-agent: *\nSitemap: /s.xml", 2),
                (b"User-agent: *", None),
                (page(status=404), None),
            )
        ],
        [second()],
    ),
    "invalid-image": (
        [(second(more="<image:image/>"), 5), (second(more=image(A) * 1001), 4)],
        [second(more=image(A) * 1000)],
    ),
    "invalid-video": (
        [
            (second(more=video(**fault)), 5)
            for fault in (
                {"title": None},
                {"content_loc": None},
                {"content_loc": B},
                {"duration": 0},
                {"rating": 5.1},
                {"description": "x" * 2049},
                {"expiration_date": "soon"},
            )
        ]
        + [
            (second(more=video("<video:tag>t</video:tag>" * 33)), 5),
            (second(more=video() + video("\n", duration="1.5")), 6),
        ],
        [second(more=video(duration=28_800, rating=4.5, publication_date="2020-01-01"))],
    ),
    "invalid-news": (
        [
            (second(more=news(ago(hours=1), None)), 5),
            (second(more=news("today")), 5),
            (many(1001, news(ago(hours=1))), 1003),
        ],
        [many(1000, news(ago(hours=1)))],
    ),
    "stale-news": ([(second(more=news(ago(hours=50))), 5)], [second(more=news(ago(hours=46)))]),
    "retired-tag": (
        [
            (second(more=image(A) + image(B, "\n<image:caption>c</image:caption>")), 6),
            (second(more=video(price=1)), 5),
        ],
        [second(more=image("title") + video())],
    ),
    "hreflang-code": (
        [
            (second(more=alternate("en", B) + "\n" + alternate(code, href)), 6)
            for code, href in (
                ("en-UK", B),
                ("en_US", B),
                ("es-419", B),
                ("jp", B),
                ("zh-Xyzw", B),
                ("de", "/b"),
            )
        ],
        [second(more="".join(alternate(code, B) for code in ("x-default", "en-gb", "zh-Hant-TW", "no")))],
    ),
    "hreflang-self": (
        [(second(more=alternate("en", A)), 4)],
        [second(more=BOTH), second(O + "/", alternate("en", O))],
    ),
    "hreflang-conflict": (
        [(second(more=BOTH + "\n" + alternate("DE", C)), 6)],
        [second(more=BOTH + alternate("de", B))],
    ),
    "hreflang-return": (
        [(second(more=BOTH), 5), (urlset(url(A, BOTH), url(C, alternate("de", C))), 3)],
        [
            {
                "/s.xml": index(f"{O}/a.xml", f"{O}/b.xml"),
                "/a.xml": urlset(url(A, BOTH)),
                "/b.xml": urlset(url(B, BOTH)),
            },
            urlset(url(A, BOTH)),
        ],
    ),
}


def audited(site, files, **options):
    files = files() if callable(files) else files
    for path, data in {
        "/robots.txt": ROBOTS,
        **(files if isinstance(files, dict) else {"/s.xml": files}),
    }.items():
        if isinstance(data, bytes):
            data = data.replace(b"site.invalid", site.host.encode()).replace(
                b"SITE.INVALID", site.host.encode()
            )
        site[path] = data
    with sitemap_lens.load(site / "s.xml") as sitemap:
        return list(sitemap.check(**options))


def only(rule):
    return [other for other in RULES if other != rule]


@pytest.mark.parametrize(
    ("rule", "number"),
    [(rule, number) for rule, (faulty, _) in CASES.items() for number in range(len(faulty))],
)
def test_a_rule_fires_at_the_right_line(site, rule, number):
    files, line = CASES[rule][0][number]
    assert [(found.rule, found.line) for found in audited(site, files, ignore=only(rule))] == [(rule, line)]


@pytest.mark.parametrize(
    ("rule", "number"), [(rule, number) for rule, (_, fine) in CASES.items() for number in range(len(fine))]
)
def test_a_rule_is_silent_on_a_near_miss(site, rule, number):
    files = CASES[rule][1][number]
    assert audited(site, files, ignore=only(rule)) == []


def test_every_rule_has_cases():
    # Both cases of needs-browser take a browser: see test_session.py.
    assert set(RULES) - set(CASES) == {"needs-browser"}


def test_a_valid_sitemap_raises_nothing_and_the_only_extra_request_is_robots_txt(site):
    rich = image(C) + video() + news(ago(hours=1)) + BOTH
    files = urlset(url(A, rich, lastmod="2020-01-01", changefreq="daily", priority=0.5), url(B, BOTH))
    assert (audited(site, files), site.paths) == ([], ["/s.xml", "/robots.txt"])


def test_a_duplicate_names_every_file(site):
    names = ("a.xml", "b.xml", "c.xml")
    found = audited(
        site, {"/s.xml": index(*(f"{O}/{n}" for n in names)), **{f"/{n}": urlset(A) for n in names}}
    )
    assert [finding.sitemap for finding in found] == [site / "b.xml", site / "c.xml"]
    assert all(site / name in found[0].message for name in names)


def test_a_local_file_is_held_to_its_commonest_host():
    with sitemap_lens.load(
        urlset("https://b.example/", "https://a.example/1", "https://a.example/2")
    ) as sitemap:
        assert [(found.rule, found.line) for found in sitemap.check()] == [("unexpected-host", 3)]


@pytest.mark.parametrize("damage", [b"</url>", b"</url><!--\n-->", b"", b"</url>&"])
def test_lines_are_right_far_into_a_large_or_damaged_file(damage):
    entries = [url(f"https://a.example/{n}", priority=2 if n % 9000 == 8999 else 1) for n in range(72_000)]
    data = urlset(*entries).replace(b"</url>", damage, 5000)
    expected = [number for number, line in enumerate(data.split(b"\n"), 1) if b">2<" in line]
    with sitemap_lens.load(data) as sitemap:
        audit = sitemap.check()
        assert [found.line for found in audit if found.rule == "invalid-priority"] == expected
        assert [found.line for found in audit.first("invalid-priority")] == expected
