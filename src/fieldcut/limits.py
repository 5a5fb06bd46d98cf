"""The largest input that fieldcut accepts. Each limit is well above real use and bounds time or memory."""

RECORD_CHARACTERS = 1_000_000
FIELDS = 200
MODEL_BYTES = 1 << 30
AUGMENTED_CHARACTERS = 20_000_000  # In all the copies that `augment` makes.
PASSES = 100_000  # Epochs of the character model, or passes of EM.
WINDOW_REACH = 32  # Characters that the character model sees on either side.
