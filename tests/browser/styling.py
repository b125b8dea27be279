"""XML with an XSL stylesheet, which a site must serve at /style.xsl."""

from support import reply

STYLESHEET = reply(
    b"""<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
<xsl:template match="/"><html><body><h1>Styled</h1></body></html></xsl:template></xsl:stylesheet>""",
    type="text/xsl",
)


def styled(document):
    return document.replace(b"?>\n", b'?><?xml-stylesheet type="text/xsl" href="/style.xsl"?>\n', 1)
