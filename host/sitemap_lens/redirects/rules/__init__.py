"""A redirect map as one server's rules. `plan` settles what is wanted, and `platform` what can be had."""

from collections import defaultdict
from dataclasses import dataclass

from ...base.errors import UsageError
from ...base.messages import Message, clipped, listed
from ..map import RedirectMap
from . import hosted, servers
from .plan import LeftOut, note, plan_rules

PLATFORMS = {
    "nginx": servers.NGINX,
    "apache": servers.APACHE,
    "netlify": hosted.NETLIFY,
    "cloudflare-pages": hosted.CLOUDFLARE_PAGES,
    "cloudflare": hosted.CLOUDFLARE,
    "vercel": hosted.VERCEL,
    "shopify": hosted.SHOPIFY,
    "wordpress": hosted.WORDPRESS,
}


@dataclass(frozen=True)
class Rules:
    """A server's file, and the rows of the map that are missing from it."""

    text: str
    file_name: str
    count: int
    left_out: tuple[LeftOut, ...]
    notes: tuple[str, ...]
    gap: str | None  # why the map itself may be incomplete

    @property
    def complete(self) -> bool:
        return not self.left_out and not self.gap

    def by_reason(self) -> dict[str, list[LeftOut]]:
        reasons = defaultdict(list)
        for each in self.left_out:
            reasons[each.reason].append(each)
        return dict(reasons)


def rules_for(redirects: RedirectMap, server: str) -> Rules:
    if server not in PLATFORMS:
        raise UsageError(Message("redirects.rules.unknown", name=clipped(server), known=listed(PLATFORMS)))
    platform, plan = PLATFORMS[server], plan_rules(redirects)
    rules, unfit = platform.fit(plan.rules)
    remarked = defaultdict(list)
    for rule in rules:
        if name := platform.remark(rule):
            remarked[name].append(rule.row)
    return Rules(
        "".join(f"{line}\n" for line in platform.write(rules)),
        platform.file_name,
        len(rules),
        tuple(sorted(plan.left_out + unfit)),
        (*redirects.notes, *plan.notes, *(note(name, rows) for name, rows in remarked.items())),
        redirects.gap,
    )
