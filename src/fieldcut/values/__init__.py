"""Text to values: money, numbers, quantities, dates and clean names. What cannot be read is null, never a guess."""
