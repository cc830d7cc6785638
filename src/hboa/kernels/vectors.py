"""Named primitives over LLVM's vector types: the only module that holds LLVM IR.

LLVM lowers each to what the CPU has, so one code path serves every CPU and gives the same bits.
Vectors are unsigned. They take `& | ^ ~ + - * << >>`, with a vector or an integer on the right.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

_I32, _I64 = ir.IntType(32), ir.IntType(64)


class Vector(types.Type):
    def __init__(self, bits: int, lanes: int) -> None:
        self.bits, self.lanes = bits, lanes
        super().__init__(name=f"Vector({bits}, {lanes})")

    @property
    def llvm(self) -> Any:
        return ir.VectorType(ir.IntType(self.bits), self.lanes)


@register_model(Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: Vector) -> None:
        super().__init__(manager, vector, vector.llvm)


def _call(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    function_type = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, function_type, name), arguments)


def _suffix(llvm: Any) -> str:
    return f"v{llvm.count}{llvm.element}" if isinstance(llvm, ir.VectorType) else str(llvm)


def _shuffle(builder: Any, first: Any, second: Any, lanes: Any) -> Any:
    order = list(lanes)
    return builder.shuffle_vector(first, second, ir.Constant(ir.VectorType(_I32, len(order)), order))


def _as_vector(context: Any, builder: Any, value: Any, kind: Any, vector: Vector) -> Any:
    if isinstance(kind, Vector):
        return value
    scalar = context.cast(builder, value, kind, types.Integer.from_bitwidth(vector.bits, signed=False))
    one_lane = builder.insert_element(ir.Constant(vector.llvm, None), scalar, _I32(0))
    return _shuffle(builder, one_lane, one_lane, [0] * vector.lanes)


def _define_operator(functions: tuple[Any, ...], instruction: str) -> None:
    def typer(left: Any, right: Any) -> Any:
        fits = isinstance(left, Vector) and (right == left or isinstance(right, types.Integer))
        return left if fits else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        right = _as_vector(context, builder, values[1], signature.args[1], signature.args[0])
        return getattr(builder, instruction)(values[0], right)

    for function in functions:
        type_callable(function)(lambda _: typer)
        lower_builtin(function, Vector, Vector)(lower)
        lower_builtin(function, Vector, types.Integer)(lower)


_define_operator((operator.and_, operator.iand), "and_")
_define_operator((operator.or_, operator.ior), "or_")
_define_operator((operator.xor, operator.ixor), "xor")
_define_operator((operator.add, operator.iadd), "add")
_define_operator((operator.sub, operator.isub), "sub")
_define_operator((operator.mul, operator.imul), "mul")
_define_operator((operator.lshift, operator.ilshift), "shl")
_define_operator((operator.rshift, operator.irshift), "lshr")
type_callable(operator.invert)(lambda _: lambda vector: vector if isinstance(vector, Vector) else None)
lower_builtin(operator.invert, Vector)(lambda _, builder, __, values: builder.not_(values[0]))


def _primitive(define: Callable[..., Any]) -> Callable[..., Any]:
    """`define` takes a typing context and the arguments' types, and gives a signature and its code."""
    return intrinsic(prefer_literal=True)(define)


def _address(context: Any, builder: Any, signature: Any, values: Any, llvm: Any) -> Any:
    """The place of a vector in (array, offset), with the offset counted in the flat array's elements."""
    array = context.make_array(signature.args[0])(context, builder, values[0])
    offset = context.cast(builder, values[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        span = llvm.count * llvm.element.width // signature.args[0].dtype.bitwidth
        for index in (offset, builder.add(offset, _I64(span - 1))):
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, array.nitems)):
                context.call_conv.return_user_exc(builder, IndexError, ("a vector is out of bounds",))
    return builder.bitcast(builder.gep(array.data, [offset], inbounds=True), llvm.as_pointer())


@_primitive
def load(_: Any, array: Any, offset: Any, lanes: Any) -> Any:
    """`lanes` (a constant) elements of the flat array."""
    if not isinstance(lanes, types.IntegerLiteral):
        return None
    vector = Vector(array.dtype.bitwidth, lanes.literal_value)

    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(
            _address(context, builder, signature, values, vector.llvm), align=1, typ=vector.llvm
        )

    return vector(array, offset, lanes), code


@_primitive
def store(_: Any, array: Any, offset: Any, vector: Any) -> Any:
    """Write a vector's bytes into the flat array."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values, vector.llvm), align=1)

    return types.void(array, offset, vector), code


@_primitive
def splat(_: Any, word: Any, lanes: Any) -> Any:
    """A vector of `lanes` (a constant) copies of a 64-bit word."""
    if not isinstance(lanes, types.IntegerLiteral):
        return None
    vector = Vector(64, lanes.literal_value)
    return vector(word, lanes), lambda context, builder, _, v: _as_vector(
        context, builder, v[0], word, vector
    )


@_primitive
def lane_numbers(_: Any, lanes: Any) -> Any:
    """The words 0, 1, ..., lanes - 1."""
    if not isinstance(lanes, types.IntegerLiteral):
        return None
    vector = Vector(64, lanes.literal_value)
    return vector(lanes), lambda *_: ir.Constant(vector.llvm, list(range(vector.lanes)))


@_primitive
def join(_: Any, low: Any, high: Any) -> Any:
    """Two vectors, end to end."""
    vector = Vector(low.bits, 2 * low.lanes)
    return vector(low, high), lambda _, builder, __, v: _shuffle(builder, v[0], v[1], range(vector.lanes))


@_primitive
def add_neighbours(_: Any, low: Any, high: Any) -> Any:
    """The sums of lanes 0 and 1, 2 and 3, ... of two vectors laid end to end."""

    def code(_: Any, builder: Any, __: Any, values: Any) -> Any:
        even, odd = (_shuffle(builder, values[0], values[1], range(i, 2 * low.lanes, 2)) for i in (0, 1))
        return builder.add(even, odd)

    return low(low, high), code


@_primitive
def popcount(_: Any, value: Any) -> Any:
    """The number of ones in a word, or in each lane of a vector."""
    result = value if isinstance(value, Vector) else types.int64
    return result(value), lambda _, b, __, v: _call(b, f"llvm.ctpop.{_suffix(v[0].type)}", v[0].type, v[0])


@_primitive
def lowest_one(_: Any, word: Any) -> Any:
    """The position of a word's lowest one."""
    return types.int64(word), lambda _, b, __, v: _call(b, "llvm.cttz.i64", _I64, v[0], cgutils.false_bit)


@_primitive
def minimum(_: Any, left: Any, right: Any) -> Any:
    return left(left, right), lambda _, b, __, v: _call(b, f"llvm.umin.{_suffix(left.llvm)}", left.llvm, *v)


def _reduction(operation: str) -> Callable[..., Any]:
    def define(_: Any, vector: Any) -> Any:
        name = f"llvm.vector.reduce.{operation}.{_suffix(vector.llvm)}"
        return types.int64(vector), lambda _, builder, __, values: _call(builder, name, _I64, values[0])

    return _primitive(define)


sum_of_lanes, least_lane, union_of_lanes = _reduction("add"), _reduction("umin"), _reduction("or")


@_primitive
def nonzero_lanes(_: Any, vector: Any) -> Any:
    """A word with one bit for each lane that is not zero."""

    def code(_: Any, builder: Any, __: Any, values: Any) -> Any:
        flags = builder.icmp_unsigned("!=", values[0], ir.Constant(vector.llvm, None))
        return builder.zext(builder.bitcast(flags, ir.IntType(vector.lanes)), _I64)

    return types.int64(vector), code


@_primitive
def compress(_: Any, vector: Any, chosen: Any) -> Any:
    """The lanes whose bits are set in `chosen`, moved to the front. The rest are unspecified."""

    def code(_: Any, builder: Any, __: Any, values: Any) -> Any:
        bits = builder.trunc(values[1], ir.IntType(vector.lanes))
        flags = builder.bitcast(bits, ir.VectorType(ir.IntType(1), vector.lanes))
        name = f"llvm.experimental.vector.compress.{_suffix(vector.llvm)}"
        return _call(builder, name, vector.llvm, values[0], flags, ir.Constant(vector.llvm, ir.Undefined))

    return vector(vector, chosen), code


@_primitive
def spread_bits(_: Any, word: Any) -> Any:
    """A word's 64 bits, one to a byte lane."""
    vector = Vector(8, 64)
    flags = ir.VectorType(ir.IntType(1), 64)
    return vector(word), lambda _, builder, __, v: builder.zext(builder.bitcast(v[0], flags), vector.llvm)


@_primitive
def as_32_bits(_: Any, vector: Any) -> Any:
    """Each lane widened or cut to 32 bits."""
    result = Vector(32, vector.lanes)
    convert = "zext" if vector.bits < 32 else "trunc"
    return result(vector), lambda _, builder, __, v: getattr(builder, convert)(v[0], result.llvm)


@_primitive
def publish(_: Any, array: Any, offset: Any, value: Any) -> Any:
    """Store a word so that a thread that observes it also sees all that was written before."""

    def code(context: Any, builder: Any, signature: Any, values: Any) -> None:
        place = _address(context, builder, signature, values, ir.VectorType(_I64, 1))
        builder.store_atomic(values[2], builder.bitcast(place, _I64.as_pointer()), "release", 8)

    return types.void(array, offset, types.int64), code


@_primitive
def observe(_: Any, array: Any, offset: Any) -> Any:
    def code(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        place = _address(context, builder, signature, values, ir.VectorType(_I64, 1))
        return builder.load_atomic(builder.bitcast(place, _I64.as_pointer()), "acquire", 8)

    return types.int64(array, offset), code


@_primitive
def yield_core(_: Any) -> Any:
    return types.int32(), lambda _, builder, __, ___: _call(builder, "sched_yield", _I32)
