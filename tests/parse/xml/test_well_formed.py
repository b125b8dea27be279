"""Whatever expat accepts gives expat's rows, on expat's lines, with no repair."""

import random
from xml.etree import ElementTree
from xml.parsers import expat

import pytest

from sitemap_lens.base.errors import Unreadable
from sitemap_lens.base.terms import SITEMAP_NAMESPACE
from sitemap_lens.parse.xml import document, sections
from sitemap_lens.parse.xml.locate import locate
from support import DECLARATION, PREFIXES, read, urlset

LOOKALIKES = ["<urlset>", "</urlset>", "</url><url>", "<url><loc>x</loc></url>", "</loc>", "<![CDATA[", "]]"]
LOOKALIKES += ["]]>", "<!", "<!--", "<?", "<?xml ", "?>", "<!DOCTYPE a [", "<!ENTITY a 'b'>", "&a;", "&"]
LOOKALIKES += [*"\n'\">]é ", "\r\n"]
ENTITIES = {
    "é": "accent",
    "a:b": "&#233;&é;",
    "amp2": "&#38;#38;",
    "quotes": "&#34;'",
    "lines": "a\nb",
    "section": "<![CDATA[<x>]]><!-- c -->",
}
SUBSET = "".join(f'<!ENTITY {name} "{value}">\n' for name, value in ENTITIES.items())
SUBSET += "<?pi ]> ' ?><!-- \" <!ENTITY é 'no'> --><!ATTLIST xhtml:link hreflang CDATA 'de'>"


def made(chance):
    prefix = chance.choice(["", "", "sm:", "é:"])
    has_doctype, odd = chance.random() < 0.3, chance.choice([0, 0.05, 0.3])

    def inside():
        return "".join(chance.choices(LOOKALIKES, k=chance.randint(1, 3))) if chance.random() < odd else "c"

    def aside():
        target = chance.choice(["pi", "xml-stylesheet", "_p", "é"] if odd else ["pi"])
        return chance.choices(
            ["", "\n", f"<!--{inside()}-->", f"<?{target} {inside()}?>"], [5, 3, odd * 9, odd * 9]
        )[0]

    def references():
        return ["&amp;", "&#x41;", "&#10;", ">", "]", *(f"&{name};" for name in ENTITIES if has_doctype)]

    def field(name):
        parts = [aside(), f"<![CDATA[{inside()}]]>", f"<![CDATA[{inside()}]]>", chance.choice(references())]
        return f"<{prefix}{name}>v{''.join(chance.choices(parts, k=3))}</{prefix}{name}>{aside()}"

    def entry():
        code = "" if has_doctype else 'hreflang="fr"'
        link = f'<xhtml:link {code}\nhref="h{chance.choice(references()[:-1])}"/>' * chance.randint(0, 1)
        return f"<{prefix}url>{aside()}{field('loc')}{field('lastmod')}{link}</{prefix}url>{aside()}"

    root = f'<{prefix}urlset {f"xmlns:{prefix}"[:-1]}="{SITEMAP_NAMESPACE}"{PREFIXES}>'
    doctype = f"<!DOCTYPE urlset [{SUBSET}]>" * has_doctype
    body = "".join(entry() for _ in range(chance.randint(1, 6)))
    return f"{DECLARATION}{aside()}{doctype}{root}{aside()}{body}</{prefix}urlset>{aside()}".encode()


def expats_rows(data):
    def row(loc, lastmod, link=None):
        alternates = "" if link is None else f"\x1e{link.get('hreflang')}\x1d{link.get('href').strip()}"
        cells = [loc.text.strip(), lastmod.text.strip(), "", "", "", alternates, "", "", ""]
        return [cell.replace("\n", "\x01") for cell in cells]

    root = ElementTree.fromstring(data)
    if root.find("*/*/*") is not None or root.find("url/loc[.='x']") is not None:
        raise TypeError("A section ended early, and left other elements.")
    return [row(*entry) for entry in root]


def expats_lines(data):
    parser, lines = expat.ParserCreate(), []
    parser.StartElementHandler = lambda name, _: (
        name.endswith("loc") and lines.append(parser.CurrentLineNumber)
    )
    parser.Parse(data, True)
    return lines


@pytest.mark.parametrize("seed", range(3))
def test_whatever_expat_accepts_gives_expats_rows(seed, monkeypatch):
    chance, accepted = random.Random(seed), 0
    while accepted < 100:
        data = made(chance)
        try:
            rows = expats_rows(data)
        except (ElementTree.ParseError, TypeError):
            continue
        accepted += 1
        monkeypatch.setattr(document, "PIECE_BYTES", chance.choice([1, 60, 200, 10_000]))
        monkeypatch.setattr(sections, "_CDATA_STRETCH", chance.choice([30, 200, 10_000]))
        result = read(data)
        assert (result.rows, result.state) == (rows, "read"), data
        places = [(row, "loc") for row in range(len(rows))]
        assert list(locate(data, result.parsed.piece_rows, places)) == expats_lines(data), data


def test_a_cdata_section_that_happens_to_end_in_the_next_one_is_pointed_out():
    result = read(urlset("<url><loc><![CDATA[a</loc></url>", "<url><loc><![CDATA[b]]></loc></url>"))
    assert result.locs == ["a</loc></url>\x01<url><loc><![CDATA[b"]
    assert [(note.line, note.message.code) for note in result.notes] == [(3, "parse.xml.long-cdata")]


def test_an_entity_may_hold_whole_entries():
    doctype = b'<!DOCTYPE urlset [<!ENTITY home "<url><loc>https://a.example/</loc></url>">]><urlset'
    data = urlset("<!---->&home;", "https://a.example/b").replace(b"<urlset", doctype)
    assert read(data).locs == ["https://a.example/", "https://a.example/b"]


def test_an_entity_is_not_dropped_for_an_unread_dtd():
    data = urlset("<url><loc>https://a.example/caf&eacute;</loc></url>")
    result = read(data.replace(b"<urlset", b'<!DOCTYPE urlset SYSTEM "a.dtd"><urlset'))
    assert (result.locs, result.state) == (["https://a.example/café"], "repaired")


def test_default_attributes_cannot_blow_a_file_up():
    doctype = f'<!DOCTYPE urlset [<!ATTLIST a b CDATA "{"x" * 50_000}">]><urlset'.encode()
    with pytest.raises(Unreadable) as refusal:
        read(urlset("<a/>" * 1000).replace(b"<urlset", doctype))
    assert refusal.value.cause == "limit"
