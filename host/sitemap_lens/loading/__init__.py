"""From a source to its files: discovery, the walk through an index, and the state of every file met."""
