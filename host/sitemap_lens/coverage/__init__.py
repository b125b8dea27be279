"""Sets a sitemap against lists of addresses: a crawl, Search Console, Analytics, or pasted lines."""
