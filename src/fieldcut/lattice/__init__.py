"""Dynamic programs over arrays of scores. Nothing here knows about text."""
