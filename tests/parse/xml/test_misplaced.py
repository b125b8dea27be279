"""What stands in the wrong place is read or reported, never dropped in silence."""

import pytest

import sitemap_lens
from support import alternate, image, news, read, url, urlset, video

A, B, C = (f"https://a.example/{name}" for name in "abc")


@pytest.mark.parametrize("later", [url(C), f"<url><loc><![CDATA[{C}]]></loc></url>"])
@pytest.mark.parametrize("stray", [f"<![CDATA[{url(B)}", f"<url><![CDATA[<loc>{B}</loc></url>"])
@pytest.mark.parametrize("cut", [False, True])
def test_a_stray_cdata_start_takes_no_markup_into_an_address(stray, later, cut):
    result = read(urlset(A, stray, later).removesuffix(b"</urlset>\n" * cut))
    assert (result.locs, result.state) == ([A, B, C], "truncated" if cut else "repaired")
    assert result.notes[0].line == 4


@pytest.mark.parametrize(
    "beside", ["<lastmod>2026-01-01</lastmod>", image(C), video(), alternate("fr", C), f"<image>{C}</image>"]
)
def test_a_field_or_item_beside_an_entry_is_reported(beside):
    result = read(urlset(A, beside, B))
    assert result.rows == read(urlset(A, B)).rows
    assert (4, "misplaced") in [(note.line, note.code) for note in result.notes]


@pytest.mark.parametrize("wrapper", ["image:images", "media"])
@pytest.mark.parametrize("items", [image(B) + image(C), video(), alternate("fr", B)])
def test_items_in_a_wrapper_are_read_with_a_note(wrapper, items):
    result = read(urlset(url(A, f"<{wrapper}>{items}</{wrapper}>")))
    assert (result.rows, result.state) == (read(urlset(url(A, items))).rows, "repaired")


def test_a_field_in_a_wrapper_is_reported():
    result = read(urlset(url(A, "<meta><lastmod>2026-01-01</lastmod></meta>")))
    assert [note.code for note in result.notes] == ["misplaced"]


@pytest.mark.parametrize("twice", [news("2026") * 2, image(B, f"<image:loc>{C}</image:loc>")])
def test_a_second_of_what_a_row_holds_once_is_reported(twice):
    assert [note.message.code for note in read(urlset(url(A, twice))).notes] == ["parse.xml.surplus"]


@pytest.mark.parametrize("name", ["image", "video", "news"])
def test_another_extensions_tag_of_the_same_name_is_no_item_and_no_fault(name):
    with sitemap_lens.load(urlset(url(A, f'<x:{name} xmlns:x="urn:x"><x:id>1</x:id></x:{name}>'))) as sitemap:
        assert (list(sitemap), list(sitemap.check())) == (list(sitemap_lens.load(urlset(A))), [])


def test_another_extensions_image_is_its_own_affair():
    other = f'<x:shop xmlns:x="https://x.example/"><x:image><x:loc>{B}</x:loc></x:image></x:shop>'
    result = read(urlset(url(A, other), other))
    assert (result.rows, result.notes) == (read(urlset(A)).rows, [])


@pytest.mark.parametrize(
    "feed",
    [
        '<feed xmlns="http://www.w3.org/2005/Atom"><link rel="{rel}" href="{B}"/>'
        '<entry><link href="{A}"/></entry></feed>',
        '<rss xmlns:atom="http://www.w3.org/2005/Atom"><channel><atom:link rel="{rel}" href="{B}"/>'
        "<item><link>{A}</link></item></channel></rss>",
    ],
)
@pytest.mark.parametrize("rel", ["next", "self"])
def test_a_feeds_next_page_is_mentioned(feed, rel):
    with sitemap_lens.load(feed.format(rel=rel, A=A, B=B).encode()) as sitemap:
        assert [row.loc for row in sitemap] == [A]
        assert (B in (sitemap.report.files[0].reason or "")) == (rel == "next")
