"""The largest input that fieldcut accepts. Each limit is well above real use and bounds time or memory."""

RECORD_CHARACTERS = 1_000_000
FIELDS = 200
MODEL_BYTES = 1 << 30
