import numba
import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from fieldcut.models.key_table import KeyTable, row_of

# The high bits choose a key's slot, so these crowd the first, a middle and the last one. The low bits are not compared.
KEYS = st.builds(
    lambda high, low: high << 32 | low << 8 | 1,
    st.sampled_from([-(2**31), -1, 0, 2**31 - 1]) | st.integers(-(2**31), 2**31 - 1),
    st.integers(0, 2**24 - 1),
)


@numba.njit
def find(key, table):
    return row_of(key, table)


@settings(derandomize=True, deadline=None)
@given(st.lists(KEYS, unique=True, max_size=40), st.lists(KEYS))
def test_the_table_agrees_with_a_dictionary(keys, others):
    table, rows = KeyTable.of(np.array(keys, np.int64)), {key: row for row, key in enumerate(keys, 1)}
    wanted = [*keys, *others]
    assert [find(key, table) for key in wanted] == [rows.get(key, 0) for key in wanted]
