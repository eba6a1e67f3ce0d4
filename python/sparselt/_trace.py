"""From a Python function to a formula of docs/epilogues.md.

The function is called on `Value`s, and each operation adds a statement to a tape.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from numbers import Real
from typing import Any, NamedTuple, NoReturn

from sparselt import _functions, _native
from sparselt._frameworks import Array, name_of

_SCALES_AND_BIASES = 5


class Formula(NamedTuple):
    """Reads `y`, or for a paired weight `g` and `u`."""

    text: str
    arrays: tuple[Array, ...] = ()
    numbers: tuple[float, ...] = ()
    is_maximum: tuple[bool, ...] = (False,)
    """For each output."""


class Tape:
    def __init__(self) -> None:
        self.statements: list[str] = []
        self.arrays: list[Array] = []
        self.numbers: list[float] = []

    def name(self, operand: Any) -> str:
        if isinstance(operand, Value):
            if operand.tape is not self:
                raise ValueError("an epilogue used a value from another one")
            return operand.name
        if isinstance(operand, Real):
            # Equal numbers stay apart, or the text would depend on their values.
            self.numbers.append(float(operand))
            return f"n{len(self.numbers) - 1:02}"
        if not hasattr(operand, "__dlpack__"):
            raise TypeError(
                "an epilogue computes with numbers and arrays, "
                f"not with a {type(operand).__name__}"
            )
        for index, array in enumerate(self.arrays):
            if array is operand:
                return f"a{index:02}"
        self.arrays.append(operand)
        return f"a{len(self.arrays) - 1:02}"

    def record(self, template: str, operands: Sequence[Any]) -> "Value":
        name = f"t{len(self.statements)}"
        names = [self.name(operand) for operand in operands]
        self.statements.append(f"{name} = {template.format(*names)}")
        return Value(self, name)

    def read(self, operand: Any) -> "Value":
        """Has a statement, since a formula must mention each of its operands."""
        value = self.record("{0}", [operand])
        value.is_condition = _is_condition(operand)
        return value

    def finish(self, results: Sequence[Any]) -> Formula:
        is_maximum = tuple([isinstance(result, Maximum) for result in results])
        if not results or is_maximum[0]:
            raise TypeError("an epilogue's first result must be elementwise")
        stores = []
        for index, result in enumerate(results):
            output = f"o{index:02}" if index else "d"
            if is_maximum[index]:
                stores.append(f"{output} = amax({self.name(result.value)})")
            else:
                stores.append(f"{output} = {self.name(result)}")

        # Numbers for which no operand is left become part of the text.
        room = _native.MAX_OPERANDS - _SCALES_AND_BIASES
        room = max(room - len(self.arrays) - len(results), 0)
        constants = [
            f"n{index:02} = {_spell_number(self.numbers[index])}"
            for index in range(room, len(self.numbers))
        ]
        text = "; ".join(constants + self.statements + stores)
        return Formula(text, tuple(self.arrays), tuple(self.numbers[:room]), is_maximum)


def _spell_number(number: float) -> str:
    if math.isnan(number):
        return "0 / 0"
    return repr(number).replace("inf", "1 / 0")


def _is_condition(operand: Any) -> bool:
    if isinstance(operand, Value):
        return operand.is_condition
    if isinstance(operand, Real):
        return isinstance(operand, bool)
    return name_of(getattr(operand, "dtype", None)) == "bool"


def _call(name: str, *arguments: Any, inplace: bool = False, **options: Any) -> "Value":
    if name in _functions.ON_CONDITIONS and all(map(_is_condition, arguments)):
        name = _functions.ON_CONDITIONS[name]
    template, operands = _functions.spell(name, arguments, options)
    for operand in operands:
        if isinstance(operand, Value):
            result = operand.tape.record(template, operands)
            result.is_condition = name in _functions.CONDITIONS
            if not inplace:
                return result
            operand.name, operand.is_condition = result.name, result.is_condition
            return operand
    raise TypeError(f"sparselt.{name} works on the values of an epilogue only")


def _operator(name: str) -> Callable[..., "Value"]:
    return lambda *operands: _call(name, *operands)


def _reflected(name: str) -> Callable[["Value", Any], "Value"]:
    return lambda right, left: _call(name, left, right)


def _in_place(name: str) -> Callable[["Value", Any], "Value"]:
    return lambda value, other: _call(name, value, other, inplace=True)


class Value:
    """One float32 element of a result that has yet to be computed."""

    def __init__(self, tape: Tape, name: str) -> None:
        self.tape = tape
        self.name = name
        self.is_condition = False

    __add__, __radd__, __iadd__ = _operator("add"), _reflected("add"), _in_place("add")
    __sub__, __rsub__, __isub__ = _operator("sub"), _reflected("sub"), _in_place("sub")
    __mul__, __rmul__, __imul__ = _operator("mul"), _reflected("mul"), _in_place("mul")
    __pow__, __rpow__, __ipow__ = _operator("pow"), _reflected("pow"), _in_place("pow")
    __truediv__, __rtruediv__ = _operator("div"), _reflected("div")
    __itruediv__ = _in_place("div")
    __neg__, __pos__, __abs__ = _operator("neg"), _operator("pos"), _operator("abs")
    __lt__, __le__ = _operator("lt"), _operator("le")
    __gt__, __ge__ = _operator("gt"), _operator("ge")
    __eq__, __ne__ = _operator("eq"), _operator("ne")  # type: ignore[assignment]
    __and__ = __rand__ = _operator("bitwise_and")
    __or__ = __ror__ = _operator("bitwise_or")
    __xor__ = __rxor__ = _operator("bitwise_xor")
    __iand__, __ior__ = _in_place("bitwise_and"), _in_place("bitwise_or")
    __ixor__ = _in_place("bitwise_xor")
    __invert__, __round__ = _operator("invert"), _operator("round")

    def __bool__(self) -> NoReturn:
        raise TypeError(
            "an epilogue runs once for all elements, so `if`, `and`, `or`, `min` and "
            "`max` cannot look at its values; use sparselt.where(condition, x, y)"
        )

    def __float__(self) -> NoReturn:
        raise TypeError(
            "an epilogue's value is no Python number; "
            "use the functions of NumPy, PyTorch or sparselt, not those of `math`"
        )

    def __getattr__(self, name: str) -> Callable[..., "Value"]:
        function = name.removesuffix("_")
        # PyTorch's method `where` orders its operands differently.
        if function not in _functions.NAMES or function == "where":
            raise AttributeError(
                f"an epilogue's value has elementwise methods only, and no {name!r}"
            )
        return partial(_call, function, self, inplace=function != name)

    def __array_ufunc__(
        self, ufunc: Any, method: str, *arguments: Any, **options: Any
    ) -> "Value":
        name = ufunc.__name__ if method == "__call__" else f"{ufunc.__name__}.{method}"
        return _call(name, *arguments, **options)

    def __array_function__(
        self, function: Any, types: Any, arguments: Any, options: Any
    ) -> "Value":
        return _call(function.__name__, *arguments, **options)

    @classmethod
    def __torch_function__(
        cls, function: Any, types: Any, arguments: Any = (), options: Any = None
    ) -> Any:
        name = function.__name__.removeprefix("special_")
        if name.startswith("__"):
            # Python then tries the value's own reflected operator.
            return NotImplemented
        return _call(name, *arguments, **(options or {}))


class Maximum:
    def __init__(self, value: Value) -> None:
        self.value = value


def trace(
    epilogue: Callable[..., Any], gated: bool, operands: Sequence[Any]
) -> tuple[Formula, bool]:
    """Also tells whether the epilogue returned a sequence."""
    tape = Tape()
    sums = [Value(tape, name) for name in (("g", "u") if gated else ("y",))]
    result = epilogue(*sums, *[tape.read(each) for each in operands])
    if isinstance(result, (tuple, list)):
        return tape.finish(result), True
    return tape.finish([result]), False


def amax(x: Value) -> Maximum:
    """The largest magnitude in the whole result. An epilogue can only return it."""
    return Maximum(x)


def erf(x: Value) -> Value:
    return _call("erf", x)


def gelu(x: Value, approximate: str = "none") -> Value:
    """As in PyTorch, `approximate` may be "tanh"."""
    return _call("gelu", x, approximate)


def relu(x: Value) -> Value:
    return _call("relu", x)


def rsqrt(x: Value) -> Value:
    return _call("rsqrt", x)


def sigmoid(x: Value) -> Value:
    return _call("sigmoid", x)


def silu(x: Value) -> Value:
    return _call("silu", x)


def where(condition: Any, x: Any, y: Any) -> Value:
    """`x` where `condition` is not 0, and `y` elsewhere."""
    return _call("where", condition, x, y)
