"""The host: the process that the browser starts for each reader tab."""

NAME = "com.sitemap_lens.host"
PROTOCOL = 1
