"""A closer look at one file or one row: its lines, XPath, its tree, its details."""
