"""The largest input that fieldcut accepts. Each limit is well above real use and bounds time or memory."""

RECORD_CHARACTERS = 1_000_000
FIELDS = 200
LABELLED_CHARACTERS = 20_000  # In a row that the labelling page shows or `ask` sends. A longer one is still cut.
MODEL_BYTES = 1 << 30
AUGMENTED_CHARACTERS = 20_000_000  # In all the copies that `augment` makes.
PASSES = 100_000  # Epochs of the character model, or passes of EM.
WINDOW_REACH = 32  # Characters that the character model sees on either side.
LINE_CHARACTERS = 50_000_000  # In one line or cell of a file. A shorter one that is too long to parse keeps its row.
NESTING = 100  # JSON arrays and objects inside one another.
KEYS = 10_000  # Distinct JSON keys that become the columns of a table.
WORKBOOK_BYTES = 2_000_000_000  # Once unpacked.
SHEET_CELLS = 50_000_000  # From A1 to a sheet's last cell.
VALUE_DIGITS = 24  # before the decimal mark; a longer number is left unread
VALUE_DECIMALS = 12
FILLED_VALUES = 1_000  # In the field cells of one row of a table.
