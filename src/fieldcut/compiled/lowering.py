"""Numba's translation to LLVM, with less code for an item of an array.

Numba lets any index count from the end, and the tests for that are much of what LLVM has to simplify. Here no index of
an item may be negative. With NUMBA_BOUNDSCHECK=1, one that is, or is too large, raises IndexError.
"""

from typing import Any

from numba import types
from numba.core import lowering

from fieldcut.compiled.memory import address


class Lower(lowering.Lower):  # type: ignore[misc]
    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, signature: Any) -> Any:
        if (pointer := self._item(array, index)) is None:
            return super().lower_getitem(result, expression, array, index, signature)
        item = self.typeof(array.name).dtype
        return self.context.cast(self.builder, self.context.unpack_value(self.builder, item, pointer), item, result)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        if (pointer := self._item(array, index)) is None:
            return super().lower_setitem(array, index, value, signature)
        item = self.typeof(array.name).dtype
        return self.context.pack_value(self.builder, item, self._cast_var(value, item), pointer)

    def delvar(self, name: str) -> None:
        if self.context.enable_nrt:  # Otherwise there is no reference to release.
            super().delvar(name)

    def _item(self, array: Any, index: Any) -> Any:
        """The address of `array[index]`, if that is one number in a C-ordered array."""
        kind, index_kind = self.typeof(array.name), self.typeof(index.name)
        parts = index_kind if isinstance(index_kind, types.BaseTuple) else [index_kind]
        if not (isinstance(kind, types.Array) and kind.layout == "C" and kind.aligned and kind.ndim == len(parts)):
            return None
        if not all(isinstance(part, types.Integer) for part in parts):
            return None
        return address(self.context, self.builder, kind, self.loadvar(array.name), index_kind, self.loadvar(index.name))
