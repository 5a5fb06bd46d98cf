"""Text to values: amounts of money, numbers and years. A value that cannot be read is null, never a guess."""
