"""The requests by which the reader has the open sitemap read anew. The test answers `fetch` itself."""

import base64

import sitemap_lens
from support import index, page, urlset

A = "https://a.example/"


def pages(count):
    return urlset(*(f"{A}{n}" for n in range(count)))


def with_browser(host, sees, type, **fields):
    """`sees` maps a file's name to what the logged-in user gets. Any other is refused."""
    number = host.send(type, **fields)
    while (message := host.receive()).get("id") != number or message["type"] == "progress":
        if message["type"] == "fetch":
            body = sees.get(message["url"].rpartition("/")[2])
            host.send("relay", fetch=message["fetch"], status=200 if body else 403)
            host.send(
                "relay", fetch=message["fetch"], data=base64.b64encode(body or b"").decode(), end="complete"
            )
    return message["result"]


def test_the_user_can_ask_for_the_session_on_any_sitemap(host, site):
    start = site.add("/i.xml", index(site.add("/a", pages(1)), site.add("/b", pages(1))))
    sees = {"i.xml": site.routes["/i.xml"], "a": pages(30)}
    with_browser(host, sees, "open", url=start, relay=True)
    state = with_browser(host, sees, "load")
    assert (state["urls"], state["via_browser"], state["can_use_session"]) == (2, 0, True)

    state = with_browser(host, sees, "load", use_session=True)
    assert (state["urls"], state["via_browser"], state["uses_session"], state["retryable"]) == (
        31,
        2,
        True,
        1,
    )
    assert "a visitor who is not logged in" in host.call("files", offset=0, limit=9)["rows"][2]["reason"]
    state = with_browser(host, {"b": pages(29)}, "load", retry=True)
    assert (state["urls"], state["retryable"], state["remarks"]) == (59, 0, 0)

    assert with_browser(host, sees, "open", url=site / "a", relay=True, use_session=True)["urls"] == 30


def test_the_reader_is_told_of_no_option(host, site):
    reason = with_browser(host, {}, "open", url=site.add("/s", page(status=403)), relay=True)["root"][
        "reason"
    ]
    assert reason.endswith("Log in to the site in this browser, then try again.")


def test_a_refresh_replaces_the_rows(host, site):
    before = host.call("open", url=site.add("/s.xml", pages(5)))
    site["/s.xml"] = pages(2)
    after = host.call("load", refresh=True)
    assert (after["urls"], after["revision"] > before["revision"], before["can_refresh"]) == (2, True, True)


def test_a_snapshot_is_found_again_after_a_rename(host, saved):
    for name, count in (("one", 1), ("two", 2)):
        with sitemap_lens.load(pages(count)) as sitemap:
            sitemap.snapshot(name=name)
    kept = host.call("open", url="snapshot:one")["snapshot_id"]
    host.call("snapshots", action="rename", name="one", new_name="first")
    host.call("snapshots", action="rename", name="two", new_name="one")
    state = host.call("open", url="snapshot:one", snapshot_id=kept)
    assert (state["snapshot"], state["urls"], state["can_refresh"]) == ("first", 1, False)
