"""Sixteen float32 numbers as one value inside a kernel, with `+`, `-`, `*` and `/` lane by lane.

A lattice has about as many fields as a vector register has lanes, and loops that short defeat the auto-vectoriser.
LLVM lowers these values to whatever the processor has: one AVX-512 register, two of AVX2 or four of NEON.
A plain number beside lanes stands for itself in every lane.
"""

import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from fieldcut.compiled import step
from fieldcut.compiled.memory import address

LANES = 16
HALF_SCALE = 2.0**112  # The exponents of float32 and float16 have biases of 127 and 15.
Lanes = Any  # In annotations. The type exists only in compiled code.

_VECTOR = ir.VectorType(ir.FloatType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)
_HALVES = ir.VectorType(ir.IntType(16), LANES)


def padded(size: int) -> int:
    """`size`, rounded up to whole lanes."""
    return -(-size // LANES) * LANES


class _LanesType(types.Type):  # type: ignore[misc]
    pass


_LANES = _LanesType("lanes")
register_model(_LanesType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _spread(builder: Any, scalar: Any) -> Any:
    empty = ir.Constant(ir.VectorType(scalar.type, LANES), None)
    return builder.shuffle_vector(builder.insert_element(empty, scalar, ir.IntType(32)(0)), empty, _INTEGERS(None))


def _vectors(context: Any, builder: Any, kinds: Any, values: Any) -> list[Any]:
    return [
        value if kind == _LANES else _spread(builder, context.cast(builder, value, kind, types.float32))
        for kind, value in zip(kinds, values, strict=True)
    ]


def _address(context: Any, builder: Any, kinds: Any, array: Any, index: Any) -> Any:
    return builder.bitcast(address(context, builder, kinds[0], array, kinds[1], index), _VECTOR.as_pointer())


def _addressable(array: Any, index: Any, item: Any = types.float32) -> bool:
    return bool(array.dtype == item and array.layout == "C" and array.ndim == len(index))


def _larger(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", a, b), a, b)


def _smaller(builder: Any, a: Any, b: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


def _lanewise(arity: int, emit: Callable[..., Any]) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *_vectors(context, builder, signature.args, values))

    return intrinsic((lambda _, a: (_LANES(a), lower)) if arity == 1 else (lambda _, a, b: (_LANES(a, b), lower)))


def _reduction(emit: Callable[..., Any]) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        (value,) = values
        for half in (8, 4, 2, 1):
            value = emit(
                builder, value, builder.shuffle_vector(value, value, _INTEGERS([i ^ half for i in range(LANES)]))
            )
        return builder.extract_element(value, ir.IntType(32)(0))

    return intrinsic(lambda _, a: (types.float32(_LANES), lower))


def _define(symbols: tuple[Any, Any], emit: Callable[..., Any]) -> None:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit(builder, *_vectors(context, builder, signature.args, values))

    for symbol in symbols:
        type_callable(symbol)(lambda _: lambda a, b: _LANES if _LANES in (a, b) else None)
        for pair in ((_LanesType, _LanesType), (_LanesType, types.Number), (types.Number, _LanesType)):
            lower_builtin(symbol, *pair)(lower)


_define((operator.add, operator.iadd), ir.IRBuilder.fadd)
_define((operator.sub, operator.isub), ir.IRBuilder.fsub)
_define((operator.mul, operator.imul), ir.IRBuilder.fmul)
_define((operator.truediv, operator.itruediv), ir.IRBuilder.fdiv)

splat = _lanewise(1, lambda builder, a: a)  # splat(x): the number x in every lane
maximum = _lanewise(2, _larger)  # maximum(a, b), lane by lane
minimum = _lanewise(2, _smaller)
total = _reduction(ir.IRBuilder.fadd)  # total(a): the sum of the lanes
peak = _reduction(_larger)  # peak(a): the largest lane
_whole = _lanewise(1, lambda builder, a: builder.sitofp(builder.fptosi(a, _INTEGERS), _VECTOR))
_bits = _lanewise(1, lambda builder, a: builder.sitofp(builder.bitcast(a, _INTEGERS), _VECTOR))
_as_exponent = _lanewise(1, lambda b, a: b.bitcast(b.shl(b.fptosi(a, _INTEGERS), _INTEGERS([23] * LANES)), _VECTOR))


@intrinsic  # type: ignore[untyped-decorator]
def load(_: Any, array: Any, index: Any) -> Any:
    """load(array, (i, j)): the lanes `array[i, j : j + LANES]` of a C-ordered float32 array."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature.args, *values), align=4)

    return (_LANES(array, index), lower) if _addressable(array, index) else None


@intrinsic  # type: ignore[untyped-decorator]
def load_halves(_: Any, array: Any, index: Any) -> Any:
    """The same for float16 numbers, viewed as int16. Multiply the lanes, or a sum of them, by HALF_SCALE.

    The bits are only moved into place, since not every processor can convert a float16.
    """

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        pointer = builder.bitcast(_address(context, builder, signature.args, *values), _HALVES.as_pointer())
        bits = builder.shl(builder.sext(builder.load(pointer, align=2), _INTEGERS), _INTEGERS([13] * LANES))
        return builder.bitcast(builder.and_(bits, _INTEGERS([~0x70000000] * LANES)), _VECTOR)

    return (_LANES(array, index), lower) if _addressable(array, index, types.int16) else None


@intrinsic  # type: ignore[untyped-decorator]
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    """store(array, (i, j), value): set `array[i, j : j + LANES]`."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        (vector,) = _vectors(context, builder, signature.args[2:], values[2:])
        builder.store(vector, _address(context, builder, signature.args, *values[:2]), align=4)

    return (types.void(array, index, value), lower) if _addressable(array, index) else None


@intrinsic  # type: ignore[untyped-decorator]
def leading(_: Any, value: Any, count: Any, rest: Any) -> Any:
    """leading(value, count, rest): the first `count` lanes of `value`, then `rest`."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        kept, bound, other = _vectors(context, builder, signature.args, values)
        return builder.select(builder.fcmp_ordered("<", _VECTOR(list(map(float, range(LANES)))), bound), kept, other)

    return _LANES(value, count, rest), lower


_LOG_2 = float(np.log(2))


@step
def exp(x: Lanes) -> Lanes:
    """eˣ for x clipped to [−60, 60], to about six digits: 2ⁿ · eʳ, with n whole and |r| ≤ ½ log 2."""
    x = minimum(maximum(x, -60.0), 60.0)
    biased = _whole(x * (1 / _LOG_2) + 127.5)  # n + 127, as float32 stores an exponent
    r = x - (biased - 127.0) * _LOG_2
    return _as_exponent(biased) * (1.0 + r * (1.0 + r * (1 / 2 + r * (1 / 6 + r * (1 / 24 + r * (1 / 120))))))


@step
def log(x: Lanes) -> Lanes:
    """log x for x > 0, to about six digits: n · log 2 + 2 · artanh((m − 1) / (m + 1)), with x = 2ⁿ · m and m near 1."""
    biased = _whole(_bits(x) * 2.0**-23 + 0.5)
    power = _as_exponent(biased)
    z = (x - power) / (x + power)
    return (biased - 127.0) * _LOG_2 + z * (2.0 + z * z * (2 / 3 + z * z * (2 / 5)))
