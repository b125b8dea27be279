"""A small made-up garden shop on loopback, with the faults that real sitemaps have."""
