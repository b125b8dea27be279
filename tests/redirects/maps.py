from sitemap_lens.redirects.map import Redirect, RedirectMap
from sitemap_lens.redirects.rules import rules_for


def map_of(pairs):
    """The first pair is row 2, as under a header."""
    pairs = pairs.items() if isinstance(pairs, dict) else pairs
    return RedirectMap([Redirect(row, *pair) for row, pair in enumerate(pairs, 2)])


def rules(server, pairs):
    return rules_for(map_of(pairs), server)


def reasons(written):
    return {each.row: each.reason.code.rpartition(".")[2] for each in written.left_out}
