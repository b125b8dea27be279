"""A file's text, XPath, and the JSON tree."""

from ...base.results import Match
from ...inspect.lines import TextWindows
from ..host import Call, Host, handler
from ..replies import Done, MatchWindow, SourcePlace, SourceRow, SourceWindow, XPathResult
from ..requests import Convert, MatchesRequest, Seek, SourceRequest, XPath


def _text(host: Host, number: int) -> TextWindows:
    file, kept = host.file(number), host.text
    if kept is None or kept[0] != file.body:
        kept = host.text = (file.body, TextWindows(host.session.text(file)))
    return kept[1]


@handler()
def source(host: Host, request: SourceRequest, call: Call) -> SourceWindow:
    text = _text(host, request.file)
    rows = [SourceRow(**row._asdict()) for row in text.window(request.offset, request.limit)]
    return SourceWindow(total=len(text), rows=rows)


@handler()
def seek(host: Host, request: Seek, call: Call) -> SourcePlace:
    return SourcePlace(row=_text(host, request.file).row_of(request.line, request.near))


@handler()
def xpath(host: Host, request: XPath, call: Call) -> XPathResult:
    from ...inspect import tree

    result = tree.xpath(
        host.file(request.file), request.expression, host.session.database.workspace, call.cancel
    )
    host.matches = result.matches
    return XPathResult(total=len(result.matches), hint=result.hint, suggestion=result.suggestion)


@handler()
def matches(host: Host, request: MatchesRequest, call: Call) -> MatchWindow:
    window = host.matches[request.offset : request.offset + request.limit]
    return MatchWindow(rows=[Match(match.line, match.text[:1000]) for match in window])


@handler()
def convert(host: Host, request: Convert, call: Call) -> Done:
    from ...inspect import tree

    call.stream(tree.convert(host.file(request.file), host.session.database.workspace, call.cancel), int)
    return Done()
