"""Plain text, with a record on each line or wrapped over several."""
