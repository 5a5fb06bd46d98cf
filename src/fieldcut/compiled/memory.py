"""Addresses in arrays, and two hints that make a kernel quicker at reading them."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import impl_ret_borrowed
from numba.extending import intrinsic


def address(context: Any, builder: Any, kind: Any, array: Any, index_kind: Any, index: Any) -> Any:
    """A pointer to `array[index]` in a C-ordered array, where `index` is an integer or a tuple of them."""
    model, offset = context.data_model_manager[kind], cgutils.intp_t(0)
    shape, is_tuple = model.get(builder, array, "shape"), isinstance(index_kind, types.BaseTuple)
    stride = cgutils.intp_t(1)  # Each index has its own product, which a loop that does not change it can keep.
    for axis, part in reversed(list(enumerate(index_kind if is_tuple else [index_kind]))):
        at = context.cast(builder, builder.extract_value(index, axis) if is_tuple else index, part, types.intp)
        size = builder.extract_value(shape, axis)
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, at, size)
        offset, stride = builder.add(offset, builder.mul(at, stride)), builder.mul(stride, size)
    return builder.gep(model.get(builder, array, "data"), [offset], inbounds=True)


@intrinsic  # type: ignore[untyped-decorator]
def prefetch(_: Any, array: Any, index: Any) -> Any:
    """prefetch(array, index): start to bring an item into the processor's cache, without waiting for it."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        item = address(context, builder, array, values[0], index, values[1])
        arguments = builder.bitcast(item, cgutils.voidptr_t), *map(cgutils.int32_t, (0, 3, 1))  # Read; keep near; data.
        kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
        builder.call(cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), arguments)

    return types.void(array, index), lower


@intrinsic  # type: ignore[untyped-decorator]
def shaped(_: Any, array: Any, sizes: Any) -> Any:
    """shaped(array, sizes): the same array, whose last sizes must be these. As constants, they simplify addresses."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        result, model = values[0], context.data_model_manager[array]
        for i, size in enumerate(sizes):
            value = context.cast(builder, builder.extract_value(values[1], i), size, types.intp)
            place = model.get_field_position("shape"), array.ndim - len(sizes) + i
            result = builder.insert_value(result, value, place)
        return impl_ret_borrowed(context, builder, array, result)

    return array(array, sizes), lower
