"""Files and tables to records, and back."""
