"""What a summary says in plain words. Like every export, it is in English.

A kind of table, or a subset, that is not named here is still reported, under its own label.
"""

import re

from ..audit.rule import Harm
from ..base.terms import Severity

TITLES = {
    "findings": "Sitemap findings",
    "changes": "Sitemap comparison",
    "coverage": "Sitemap coverage",
    "redirects": "Redirect map",
    "verification": "Redirect check",
}
ROWS = {
    "findings": "findings",
    "changes": "differences",
    "coverage": "URLs in the sitemap or a list",
    "redirects": "old URLs",
    "verification": "old URLs",
}
GAP = "URLs there are missing from every figure here, and search engines may be missing them too."
PARTIAL = "Some of it could not be read or checked, so there may be more."
SEVERITIES: dict[Severity, str] = {
    "error": "breaks the rules that search engines publish",
    "warning": "is probably a mistake",
    "note": "does little or no harm",
}
VERDICTS: dict[Severity | None, str] = {
    "error": "The sitemap has {kinds} of error, which can make search engines ignore parts of it.",
    "warning": "No errors were found, but {kinds} of probable mistake should be looked at.",
    "note": "No errors or warnings were found. The notes below are optional.",
    None: "No faults were found in the sitemap.",
}
# The worst first.
HARMS: dict[Harm, str] = {
    "site": "Search engines may stop visiting the whole site.",
    "file": "Search engines may ignore a whole file, with every page in it.",
    "page": "Search engines may not reach these pages through the sitemap.",
    "language": "Visitors may be sent to a page in the wrong language.",
    "media": "These images, videos or articles may not show in search results.",
    "date": "Search engines may stop trusting the dates, and be slower to notice changes.",
    "detail": "Search engines may report a fault and skip that detail; the pages can still be found.",
}
# For each kind of table, the subsets that call for action, the most urgent first.
SUBSETS = {
    "changes": {
        "absent": "The old sitemap listed them. If they have moved, each needs a redirect.",
        "unknown": "They may be in a file that was not read, so they are neither added nor gone for certain.",
        "added": "Only the new sitemap lists them.",
        "changed": "Both sitemaps list them, with another date or other details.",
    },
    "coverage": {
        "missing-traffic": "People visit these pages. Add those that should be found in search.",
        "not-indexable": "The sitemap offers pages that search engines will not list. Mend or remove them.",
        "missing-indexable": "Search engines may list them. Add those that matter.",
        "not-crawled": "Perhaps no link leads to them, which makes them hard to find.",
        "near": "The two spellings may be one page. The sitemap should have the one that the site uses.",
        "list-only": "The sitemap does not tell search engines about them.",
        "unknown": "They may be in a sitemap file that was not read.",
    },
    "redirects": {
        "none": "Nothing on the new site resembles them. Choose a page for each, or let it answer “gone”.",
        "unsure": "Several pages could be meant. Someone who knows the site should choose.",
        "likely": "A target is proposed, and deserves a glance.",
    },
    "verification": {
        "broken": "Visitors and search engines get an error page.",
        "loop": "Visitors and search engines never arrive.",
        "wrong-target": "Visitors land on another page than planned.",
        "home-page": "Search engines may treat a redirect to the home page as a missing page.",
        "noindex": "The new page asks search engines not to list it.",
        "not-redirected": "The old page competes with the new one.",
        "temporary": "Search engines may keep showing the old address. Make the redirect permanent.",
        "refresh": "A redirect by the server is quicker and surer.",
        "chain": "They work, but each further hop costs time. Redirect straight to the target.",
        "unchecked": "Nothing is known of them. Check them again.",
    },
}
# Answers of the status check that call for action, the most urgent first: a title, and what is at stake.
STATUSES = {
    "error": ("Pages that give an error, or no answer", "Mend them, or take them out of the sitemap."),
    "noindex": ("Pages that say noindex", "The sitemap offers them, but search engines will not list them."),
    "redirect": ("Pages that redirect", "The sitemap should list the address on which each ends."),
    "canonical": ("Pages whose canonical is another", "Search engines will probably list that one instead."),
}
# Columns whose names would mean nothing to a client.
HEADINGS = {
    "near": "in the sitemap as",
    "to": "target",
    "final_url": "ends on",
    "final_status": "with status",
    "redirect": "redirects to",
}
# Subsets that only gather or divide the others.
UNLISTED = re.compile(r"problem$|pattern-\d")
NOTHING = {
    "changes": "The two sitemaps list the same URLs, with the same details.",
    "coverage": "Every address in the lists is also in the sitemap.",
}
