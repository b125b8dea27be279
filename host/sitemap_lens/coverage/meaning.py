"""What a list's own columns tell about its pages.

Headings change with the tool's language, so values and layout are asked first. A column that is not
recognised is still shown and sorted; it only gives no count in the summary.
"""

import re
from collections.abc import Sequence

from ..parse.tables.table import Table, heading_key
from ..store.lists import INDEXABLE, NOT_INDEXABLE, Meaning

# Headings in any case and spacing. Search Console writes “Kлики” with a Latin K.
_TRAFFIC = """clicks url-clicks clics clic klicks klikken cliques kliknięcia клики kлики 点击次数 クリック数
    views pageviews screen-page-views vues pages-vues aufrufe vistas visualizzazioni visualizações weergaven
    просмотры 浏览次数 表示回数
    sessions visits sitzungen sesiones sessioni sessões sessies сеансы 会话数 セッション"""
_CRAWL = "status-code http-status-code code-http código-de-respuesta crawl-depth"
_INDEXABILITY = "indexability indexable is-indexable is-indexable-page indexable-status"
_LAST_CRAWLED = "last-crawled dernière-exploration zuletzt-gecrawlt последнее-сканирование 上次抓取日期"
_ISSUE = {"issue", "problème", "problem", "problema", "probleem", "проблема", "问题", "問題"}


def meaning_of(table: Table, addresses: int) -> Meaning:
    def column_of(pattern: str) -> int | None:
        def fits(column: int) -> bool:
            values = table.values(column)
            return bool(values) and all(re.fullmatch(pattern, value, re.I) for value in values)

        return next((at for at in range(len(table.header)) if at != addresses and fits(at)), None)

    # In every language: the page, clicks, impressions, their ratio, and the position.
    is_performance = (
        (addresses, len(table.header)) == (0, 5)
        and column_of(r"\d[\d\s.,]*") == 1
        and (table.column("ctr") == 3 or column_of(r"[\d\s.,]+%") == 3)
        and all(re.fullmatch(r"\d[\d\s.,]*", value) for at in (2, 4) for value in table.values(at))
    )
    traffic = 1 if is_performance else table.column(*_TRAFFIC.split())
    if traffic is None:  # as in “Last 3 months Clicks”, where two periods are compared
        ends = [heading_key(heading.rpartition(" ")[2]) for heading in table.header]
        traffic = next((at for at, end in enumerate(ends) if end in _TRAFFIC.split()), None)
    indexability = column_of(rf"(?=.*ind)(?:{INDEXABLE}|{NOT_INDEXABLE})")
    if indexability is None and (named := table.column(*_INDEXABILITY.split())) is not None:
        known = (re.fullmatch(f"{INDEXABLE}|{NOT_INDEXABLE}", value, re.I) for value in table.values(named))
        indexability = named if any(known) else None
    return Meaning(
        traffic,
        indexability,
        column_of(r"(?:text|image|application|font|video|audio)/.+"),
        is_crawl=indexability is not None or table.column(*_CRAWL.split()) is not None,
        is_search_console=is_performance
        or (len(table.header) == 2 and table.column(*_LAST_CRAWLED.split()) == 1),
    )


def indexing_issue(tables: Sequence[Table]) -> dict[str, str]:
    """Search Console says why its pages are not indexed only once, in a table of its own."""
    rows = (cells for table in tables if len(tables) > 1 for _, cells in table.sample[:5])
    return {cells[0]: cells[1] for cells in rows if len(cells) == 2 and heading_key(cells[0]) in _ISSUE}
