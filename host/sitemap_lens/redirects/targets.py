"""What rules can be written for. This imports nothing, as every command loads it."""

from typing import Literal, get_args

Server = Literal[
    "nginx", "apache", "netlify", "cloudflare-pages", "cloudflare", "vercel", "shopify", "wordpress"
]
SERVERS: tuple[Server, ...] = get_args(Server)
