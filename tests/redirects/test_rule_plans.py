import random

import pytest

from maps import map_of, reasons, rules
from sitemap_lens import SitemapError
from sitemap_lens.redirects.map import read_map
from sitemap_lens.redirects.rules import PLATFORMS
from sitemap_lens.redirects.rules.plan import plan_rules


def planned(pairs):
    return {rule.source.url: rule.target.url for rule in plan_rules(map_of(pairs)).rules}


def test_a_chain_goes_straight_to_its_end_across_spellings_and_hosts():
    pairs = {"https://a.example/1": "/caf%c3%a9#top", "http://a.example/café": "https://b.example/2"}
    pairs["https://b.example/2"] = "/3"
    assert list(planned(pairs).values()) == ["https://b.example/3#top", "https://b.example/3", "/3"]
    assert "2 rows led to another old address" in rules("nginx", pairs).notes[0]


def test_bare_old_paths_chain_through_absolute_targets():
    assert set(planned({"/a": "https://a.example/b", "/b": "https://a.example/c"}).values()) == {
        "https://a.example/c"
    }


def test_a_very_long_chain_in_any_order_is_flattened():
    pairs = [(f"/{n}", f"/{n + 1}") for n in range(5000)]
    random.Random(1).shuffle(pairs)
    assert set(planned(pairs).values()) == {"/5000"}


@pytest.mark.parametrize("server", PLATFORMS)
def test_loops_and_rival_targets_are_refused_by_row(server):
    pairs = [("/in", "/a"), ("/a", "/b"), ("/b", "/a#x"), ("/é", "/1"), ("/self", "/self"), ("/%C3%A9", "/2")]
    with pytest.raises(SitemapError) as refused:
        rules(server, pairs)
    assert str(refused.value).endswith(
        "Rows 5, 7 give different targets for “/%C3%A9”. Rows 3, 4 make a loop, from “/a” back to itself. "
        "Row 6 makes a loop, from “/self” back to itself."
    )


def test_a_repeated_row_is_one_rule_and_a_blank_target_is_none():
    written = rules("nginx", [("/a", "/b"), ("/a", "/b"), ("/a", ""), ("/gone", ""), ("/c", "/gone")])
    assert (written.count, written.left_out) == (2, ())
    assert written.notes == (
        "1 row has no target, and so no rule: 5.",
        "1 row leads to an old address that has no target: 6.",
    )


@pytest.mark.parametrize(
    ("heading", "named"), [("code", True), ("Redirect Type", True), ("Status Code", False)]
)
def test_rows_that_ask_for_another_status_are_named(heading, named):
    text = f"source,target,{heading}\n/a,/1,301\n/b,/2,302\n/c,/3,410\n/d,/4,\n"
    note = "Every rule is a permanent redirect, though 2 rows ask for another status: 3, 4."
    assert plan_rules(read_map(text.encode(), "map.csv")).notes == [note] * named


def test_rows_that_no_server_could_follow_are_named():
    pairs = [("/a", "TBD"), ("", "/b"), ("/c#part", "/d"), ("/e/../f", "/g"), ("/h", "/i\nreturn 200;")]
    pairs += [("http://a.example/j", "https://a.example/j"), ("/k", "javascript:alert(1)"), ("/fine", "/l")]
    written = rules("apache", pairs)
    assert written.count == 1
    assert reasons(written) == {
        2: "not-an-address",
        3: "no-source",
        4: "fragment",
        5: "never-sent",
        6: "not-an-address",
        7: "scheme-only",
        8: "not-an-address",
    }


def test_an_unknown_server_is_answered_with_the_known_ones():
    with pytest.raises(ValueError, match="Choose one of nginx, apache"):
        rules("iis", {})
