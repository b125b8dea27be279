"""Sitemaps and feeds: well-formed XML, or what `repair` made of damaged XML, to rows."""
