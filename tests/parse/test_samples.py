import hashlib
import io
import json

import pytest

import sitemap_lens
from support import ROOT

CASES = ROOT / "tests/cases"
CORPUS = ROOT.parent / "shared/corpus"
PUBLIC = json.loads((CORPUS / "expected.json").read_bytes()) if CORPUS.exists() else []
needs_corpus = pytest.mark.skipif(not PUBLIC, reason="the public corpus is not beside the checkout")


@pytest.mark.parametrize(("name", "expected"), json.loads((CASES / "expected.json").read_bytes()).items())
def test_an_awkward_file_gives_its_rows_and_state(name, expected):
    try:
        with sitemap_lens.load(CASES / name) as sitemap:
            locs, report = [row.loc for row in sitemap], sitemap.report
    except sitemap_lens.NothingRead as failure:
        locs, report = [], failure.report
    assert (locs, report.files[0].state) == (expected["locs"], expected["state"])
    assert report.complete == (expected["state"] in ("read", "repaired"))


@needs_corpus
@pytest.mark.parametrize("expected", PUBLIC, ids=lambda expected: expected["file"])
def test_a_public_file_gives_its_answer(expected):
    if expected["kind"] == "not-a-sitemap":
        with pytest.raises(sitemap_lens.NothingRead, match="HTML page"):
            sitemap_lens.load(CORPUS / expected["file"])
        return
    with sitemap_lens.load(CORPUS / expected["file"], follow=False) as sitemap:
        sitemap.export(text := io.BytesIO())
        rows, file = list(sitemap), sitemap.report.files[0]
    assert hashlib.sha256(text.getvalue()).hexdigest() == expected["locs_sha256"]
    assert (file.kind, file.state) == (expected["kind"], "read" if expected["wellformed"] else "repaired")
    assert sum(len(row.images) for row in rows) == expected["images"]
    assert sum(len(row.alternates) for row in rows) == expected["alternates"]
    assert sum(row.lastmod is not None for row in rows) == expected["with_lastmod"]


@needs_corpus
@pytest.mark.parametrize(
    "name",
    [
        "cc-hreflang-links.xml",
        "cc-prefixed-namespace.xml",
        "docusaurus-zh-cn.xml",
        "hugo-multilingual-zh.xml",
    ],
)
def test_a_valid_public_file_raises_no_error_or_warning(name):
    with sitemap_lens.load(CORPUS / name) as sitemap:
        assert [group.rule for group in sitemap.check().groups if group.severity != "note"] == []
