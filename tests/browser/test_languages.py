import ast
import json
import re

import pytest
from playwright.sync_api import expect

import sitemap_lens
from browser import READER, chromium
from reading import Reader
from sitemap_lens.audit.run import RULES
from sitemap_lens.demo.server import demo_site
from support import ROOT, index, page, run, url, urlset

A = "https://a.example/"
LOCALES = ROOT / "extension/locales"
PLURALS = {"fr": {"one", "other"}, "ru": {"one", "few", "other"}, "zh_CN": {"other"}}
# Modules whose words never reach the reader, and messages that only a program or the command line can cause.
NOT_SHOWN = ("cli/", "install/", "demo/", "api.py", "extension.py", "handover/about.py", "native/server.py")
NOT_SHOWN += ("store/query.py", "store/view.py", "compare/view.py", "export/formats.py", "audit/rule.py")
MISUSE = re.compile(
    "only after|No sitemap is open|Nothing was uploaded|There is no (file|rule|such)|The rules are|must be"
    "|has been closed|A message may|HTTP does not allow|--no-follow|No child sitemap|with -o|These rows need"
    "|Only a comparison|A sitemap holds pages|Choose another format|Name (a|one) sitemap|is a folder"
    "|For an address|No space left"
)


def catalogue(locale, name):
    return json.loads((LOCALES / locale / f"{name}.json").read_bytes())


def places(text):
    return set(re.findall(r"\$\d", text))


@pytest.mark.parametrize("locale", PLURALS)
def test_no_message_or_plural_form_is_missing(locale):
    wanted = {}
    for key, entry in catalogue("en", "messages").items():
        stem = key.removesuffix("_one").removesuffix("_other")
        for name in [key] if stem == key else [f"{stem}_{form}" for form in PLURALS[locale]]:
            wanted[name] = places(entry["message"])
    assert {key: places(entry["message"]) for key, entry in catalogue(locale, "messages").items()} == wanted
    sentences = catalogue(locale, "host")
    assert sentences.keys() == catalogue("fr", "host").keys()
    for english, translation in sentences.items():
        assert places(translation) == {f"${n + 1}" for n in range(len(re.findall(r"\{[nwts]\}", english)))}


def prose_in(path):
    """Runs of words in a module's strings, and in those of its SQL, that read like part of a sentence."""
    tree = ast.parse(path.read_bytes())
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and isinstance(node.value, str) and node not in docstrings:
            for piece in re.split(r"(?<=\.) |(?<![a-z])'|'(?!s )|\{.*?\}|<(?:video|image):|U\+", node.value):
                words = piece.strip(" .,;:(")
                if re.search("[A-Za-z]+ [a-z]+ [a-z]+", words) and re.search(
                    r"^[A-Z][a-z ]|\.$", piece.strip()
                ):
                    yield words


def test_every_sentence_in_the_hosts_source_has_a_translation():
    known, package = "\n".join(catalogue("fr", "host")), ROOT / "host/sitemap_lens"
    modules = [
        p for p in package.rglob("*.py") if not p.relative_to(package).as_posix().startswith(NOT_SHOWN)
    ]
    prose = {words for path in modules for words in prose_in(path)}
    assert len(prose) > 200
    assert sorted(words for words in prose if words not in known and not MISUSE.search(words)) == []


def test_what_the_host_really_says_is_translated_whole(playwright, tmp_path):
    said = {text for rule in RULES.values() for text in (rule.title, rule.fix)}
    with demo_site() as start:
        for source in (
            start,
            start.replace("sitemap_index.xml", "about/"),
            *(ROOT / "tests/cases").iterdir(),
        ):
            try:
                sitemap = sitemap_lens.load(source)
            except sitemap_lens.NothingRead as failure:
                said.add(str(failure))
                continue
            said |= {sitemap.report.summary, *(file.reason or "" for file in sitemap.report.files)}
            said |= {finding.problem for finding in sitemap.check()}
            sitemap.close()
    with chromium(playwright, tmp_path, language="ru") as context:
        tab = context.new_page()
        tab.goto(READER)
        translate = "async (texts) => texts.map((await import('./reader/host-text.js')).translate)"
        translated = tab.evaluate(translate, sorted(said))
    english = re.compile(r"\b(?:[Tt]he|[Ii]t|is|has|not|of|read)\b(?![-/.])")
    assert len(translated) > 100
    assert [text for text in translated if english.search(re.sub("«.*?»", "", text))] == []


@pytest.mark.parametrize(
    ("language", "load", "show", "export", "status", "gap", "finding"),
    [
        (
            *("fr-CA", "Charger tous les sitemaps enfants", "Afficher toutes les URL", "Exporter en CSV"),
            *(r"1\s202 sur 1\s202 URL", "Le site a refusé l’accès", r"1\s203 erreurs"),
        ),
        (
            *("ru", "Загрузить все вложенные карты", "Показать все URL", "Экспорт в CSV"),
            *(r"1\s202 из 1\s202 URL", "Сайт отказал в доступе", r"1\s203 ошибки"),
        ),
        (
            *("zh-CN", "加载所有子站点地图", "显示所有网址", "导出 CSV"),
            *("显示 1,202 个网址", "网站拒绝访问", "1,203 个错误"),
        ),
    ],
    ids=["fr", "ru", "zh"],
)
def test_the_reader_follows_the_browser_and_exports_do_not(
    playwright, tmp_path, site, language, load, show, export, status, gap, finding
):
    pages = site.add("/a.xml", urlset(*(url(f"{A}{n}", priority="1.5") for n in range(1202))))
    start = site.add("/sitemap.xml", index(pages, site.add("/b.xml", page(status=403))))
    with chromium(playwright, tmp_path, language=language) as context:
        reader = Reader(context.new_page())
        reader.go(start)
        reader.press(load)
        reader.says(gap)
        reader.press(show)
        reader.shows(re.compile(status))
        expect(reader.page.locator("html")).to_have_attribute("lang", language)
        assert reader.download(export)[1] == run("urls", start, "--format", "csv").data
        reader.page.get_by_role("tab").nth(1).click()
        reader.says(re.compile(finding))
