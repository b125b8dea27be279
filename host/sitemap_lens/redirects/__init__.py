"""A migration: suggesting redirects, reviewing them, writing a server's rules and verifying them."""
