"""Names what went wrong with a request, and says what to do about it."""

import re
import socket
import ssl
from collections.abc import Mapping

from ..base.errors import Unreadable
from ..base.messages import excerpt

_CHALLENGE = re.compile(
    rb"just a moment|checking your browser|attention required|cf[-_]chl|_incapsula_resource|px-captcha"
    rb"|captcha-delivery|sgcaptcha|awswaf|verify(?:ing)? (?:that )?you are (?:a )?human|are you a robot"
    rb"|ddos-guard|not a bot|security checkpoint|<title>[^<]{0,80}captcha",
    re.I,
)
_USE_BROWSER = "Open it in the reader, which can use your browser's session"


class Passing(Unreadable):
    """A fault that may be gone at the next try."""

    def __init__(self, cause: str, message: str, retry_after: str | None = None) -> None:
        super().__init__(cause, message)
        self.retry_after = retry_after


def challenge(status: int, headers: Mapping[str, str], body: bytes) -> Unreadable | None:
    marked = headers.get("cf-mitigated") == "challenge" or "x-amzn-waf-action" in headers
    if not marked and not (status in (200, 202, 401, 403, 405, 429, 503) and _CHALLENGE.search(body)):
        return None
    return Unreadable(
        "challenge",
        f"The site answered with a bot challenge (HTTP {status}). {_USE_BROWSER}, "
        "after passing the challenge there.",
    )


def for_status(status: int, headers: Mapping[str, str], body: bytes) -> Unreadable:
    if refusal := challenge(status, headers, body):
        return refusal
    if status in (404, 410):
        advice = "Check the address, or remove it from the index."
        if re.search(rb"<(?:urlset|sitemapindex)[\s>]", body):
            advice = "A sitemap comes with that status, but search engines ignore it. Have it sent with 200."
        return Unreadable("not-found", f"Not found (HTTP {status}). {advice}")
    if status in (401, 403):
        what = "The site asks for a login" if status == 401 else "The site refused access"
        advice = f"{_USE_BROWSER}, or send credentials with --header."
        return Unreadable("refused", f"{what} (HTTP {status}). {advice}")
    if status == 407:
        return Unreadable("proxy", f"The proxy asks for a login (HTTP 407). {_USE_BROWSER}.")
    wait = headers.get("retry-after")
    if status == 429:
        advice = "Try again later, or with a lower --concurrency."
        return Passing("rate-limited", f"The site limits the rate of requests (HTTP 429). {advice}", wait)
    if status >= 500 or status == 408:
        advice = "Try again later; if it lasts, look at the server's error log."
        return Passing("server", f"The server had an error (HTTP {status}). {advice}", wait)
    if 300 <= status < 400:
        return Unreadable("http", f"The server redirects (HTTP {status}) but does not say where to.")
    return Unreadable("http", f"The server rejected the request (HTTP {status}). Check the address.")


def timed_out(seconds: float) -> Passing:
    return Passing(
        "timeout", f"Timed out: the server sent nothing for {seconds:g} s. Try again, or raise --timeout."
    )


def past_deadline(seconds: float) -> Unreadable:
    return Unreadable(
        "deadline",
        f"Timed out: the reply was still arriving after {seconds:g} s, the limit for one file. "
        "Try again, or raise --timeout.",
    )


def for_error(error: BaseException, host: str, timeout: float) -> Unreadable:
    causes = _causes(error)
    if any(type(cause).__name__ == "ProxyError" for cause in causes):
        return Unreadable("proxy", "The proxy could not connect. Check HTTPS_PROXY and HTTP_PROXY.")
    for cause in reversed(causes):
        if isinstance(cause, Unreadable):
            return cause
        if isinstance(cause, socket.gaierror):
            return Unreadable(
                "dns", f"The name {host} could not be resolved (DNS). Check the spelling and your connection."
            )
        if isinstance(cause, TimeoutError):
            return timed_out(timeout)
        if isinstance(cause, ssl.CertificateError):
            detail = getattr(cause, "verify_message", None) or str(cause)
            return Unreadable(
                "certificate",
                f"The TLS certificate of {host} is not trusted: {excerpt(detail, 100)}. "
                "Renew or replace it, or add its issuer to this computer's trust store.",
            )
        if isinstance(cause, ssl.SSLError) and not isinstance(cause, ssl.SSLEOFError):
            return Unreadable("tls", f"No secure (TLS) connection to {host} could be made. Try http://.")
        if isinstance(cause, ConnectionRefusedError):
            return Unreadable(
                "connection", f"Could not connect: {host} refused the connection. Check that the site is up."
            )
    detail = getattr(causes[-1], "strerror", None) or type(causes[-1]).__name__
    return Passing("connection", f"The connection to {host} broke ({detail}). Try again.")


def _causes(error: BaseException) -> list[BaseException]:
    causes = [error]
    while len(causes) < 10:
        wrapped = (part for part in causes[-1].args if isinstance(part, BaseException))
        inner = causes[-1].__cause__ or next(wrapped, None)
        if inner is None:
            break
        causes.append(inner)
    return causes
