"""Names what went wrong with a request, and says what to do about it."""

import re
import socket
import ssl
from collections.abc import Mapping

from ..base.errors import Unreadable
from ..base.messages import Message, clipped

_CHALLENGE = re.compile(
    rb"just a moment|checking your browser|attention required|cf[-_]chl|_incapsula_resource|px-captcha"
    rb"|captcha-delivery|sgcaptcha|awswaf|verify(?:ing)? (?:that )?you are (?:a )?human|are you a robot"
    rb"|ddos-guard|not a bot|security checkpoint|<title>[^<]{0,80}captcha",
    re.I,
)


class Transient(Unreadable):
    """A fault that may be gone at the next try."""

    def __init__(self, cause: str, message: str, retry_after: str | None = None) -> None:
        super().__init__(cause, message)
        self.retry_after = retry_after


def challenge(status: int, headers: Mapping[str, str], body: bytes) -> Unreadable | None:
    marked = headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in headers
    if not marked and not (status in (200, 202, 401, 403, 405, 429, 503) and _CHALLENGE.search(body)):
        return None
    return Unreadable("challenge", Message("net.challenge", status=status))


def for_status(status: int, headers: Mapping[str, str], body: bytes) -> Unreadable:
    if refusal := challenge(status, headers, body):
        return refusal
    if status in (404, 410):
        has_sitemap = re.search(rb"<(?:urlset|sitemapindex)[\s>]", body)
        code = "net.sitemap-as-not-found" if has_sitemap else "net.not-found"
        return Unreadable("not-found", Message(code, status=status))
    if status in (401, 403):
        return Unreadable("refused", Message("net.login" if status == 401 else "net.refused", status=status))
    if status == 407:
        return Unreadable("proxy", Message("net.proxy-login"))
    wait = headers.get("retry-after")
    if status == 429:
        return Transient("rate-limited", Message("net.rate-limited"), wait)
    if status >= 500 or status == 408:
        return Transient("server", Message("net.server-error", status=status), wait)
    return Unreadable("http", Message("net.no-location" if status < 400 else "net.rejected", status=status))


def timed_out(seconds: float) -> Transient:
    return Transient("timeout", Message("net.timeout", seconds=seconds))


def past_deadline(seconds: float) -> Unreadable:
    return Unreadable("deadline", Message("net.deadline", seconds=seconds))


def for_error(error: BaseException, host: str, timeout: float) -> Unreadable:
    causes = _causes(error)
    if any(type(cause).__name__ == "ProxyError" for cause in causes):
        return Unreadable("proxy", Message("net.proxy-down"))
    for cause in reversed(causes):
        if isinstance(cause, Unreadable):
            return cause
        if isinstance(cause, socket.gaierror):
            return Unreadable("dns", Message("net.dns", host=host))
        if isinstance(cause, TimeoutError):
            return timed_out(timeout)
        if isinstance(cause, ssl.CertificateError):
            detail = getattr(cause, "verify_message", None) or str(cause)
            return Unreadable(
                "certificate", Message("net.certificate", host=host, detail=clipped(detail, 100))
            )
        if isinstance(cause, ssl.SSLError) and not isinstance(cause, ssl.SSLEOFError):
            return Unreadable("tls", Message("net.tls", host=host))
        if isinstance(cause, ConnectionRefusedError):
            return Unreadable("connection", Message("net.connection-refused", host=host))
    detail = getattr(causes[-1], "strerror", None) or type(causes[-1]).__name__
    return Transient("connection", Message("net.connection-broke", host=host, detail=detail))


def _causes(error: BaseException) -> list[BaseException]:
    causes = [error]
    while len(causes) < 10:
        wrapped = (part for part in causes[-1].args if isinstance(part, BaseException))
        inner = causes[-1].__cause__ or next(wrapped, None)
        if inner is None:
            break
        causes.append(inner)
    return causes
