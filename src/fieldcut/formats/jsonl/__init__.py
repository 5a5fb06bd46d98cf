"""JSON Lines, the native form: `{"text": ..., "spans": [{"start", "end", "label"}]}` on each line."""
