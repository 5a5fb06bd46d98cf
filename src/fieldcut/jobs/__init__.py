"""A whole file through a model: reading its examples, filling in its rows, and keeping corrections."""
