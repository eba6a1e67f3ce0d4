"""PyTorch's tensors, and custom ops for when it has to see a call.

An op costs more host time than a whole small matmul, so eager inference does
without.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from torch.autograd import forward_ad
from torch.fx.experimental.proxy_tensor import get_proxy_mode

from sparselt._frameworks import MAXIMUM, DType, Framework, Shape, name_of, register
from sparselt._packing import Packed, decompress
from sparselt._rows import RowMatrix


def _to_dtype(dtype: DType) -> torch.dtype:
    found = getattr(torch, name_of(dtype), None)
    if not isinstance(found, torch.dtype):
        raise TypeError(f"{dtype!r} is no dtype of PyTorch")
    return found


def _is_watched(x: Tensor, others: Sequence[Any]) -> bool:
    """Whether a tracer or autograd must learn of a call on these."""
    if (
        torch.compiler.is_compiling()
        or type(x) is not Tensor
        or torch._C._len_torch_dispatch_stack()
        or torch._C._is_tracing()
    ):
        return True
    if forward_ad._current_level >= 0:
        raise NotImplementedError("sparselt has no forward-mode gradients")
    if torch.is_grad_enabled():
        for tensor in (x, *others):
            if tensor is not None and getattr(tensor, "requires_grad", False):
                return True
    return False


class Torch(Framework):
    def empty(self, like: Tensor, shape: Shape, dtype: DType) -> Tensor:
        # PyTorch parses this form a microsecond sooner.
        if dtype is like.dtype and shape:
            return like.new_empty(*shape)
        if type(dtype) is not torch.dtype:
            dtype = _to_dtype(dtype)
        # PyTorch parses a size faster by keyword.
        return like.new_empty(size=shape, dtype=dtype)

    def mark_written(self, arrays: Sequence[Tensor]) -> None:
        torch.autograd.graph.increment_version(
            [array for array in arrays if isinstance(array, Tensor)]
        )

    def copy(self, array: Tensor, shape: Shape, dtype: DType = None) -> Any:
        return super().copy(array.detach(), shape, dtype)

    def view(self, array: Tensor, dtype: DType) -> Tensor:
        return array.view(_to_dtype(dtype))

    def to_host(self, array: Tensor) -> Tensor:
        contiguous = torch.contiguous_format
        return array.detach().to("cpu", memory_format=contiguous, copy=True)

    def from_host(self, array: Tensor, like: Tensor) -> Tensor:
        return torch.as_tensor(array, device=like.device)

    def resolve(self, array: Tensor) -> Tensor:
        if array.requires_grad and torch.is_grad_enabled():
            raise NotImplementedError("sparselt has no gradients for this product")
        return array.resolve_conj().resolve_neg()

    def prepare_to_write(self, array: Tensor) -> None:
        if self.resolve(array) is not array:
            raise ValueError("cannot write to a conjugated or negated view")

    def refuse_recording(self, function: str) -> None:
        # torch.compile ends its graph at the call instead.
        if not torch.compiler.is_dynamo_compiling() and (
            get_proxy_mode() or torch._C._is_tracing()
        ):
            raise NotImplementedError(f"sparselt.{function} cannot be traced")

    def matmul(
        self,
        problem: tuple[Any, ...],
        dtypes: Sequence[DType],
        out: list[Tensor] | None,
    ) -> list[Tensor]:
        _, x, _, _, x_scale, scale, bias, _, arrays, _, _ = problem
        if not _is_watched(x, (x_scale, scale, bias, *arrays, *(out or ()))):
            if out is not None:
                self.mark_written(out)
            return Framework.matmul(self, problem, dtypes, out)
        if out is None:
            names = [name_of(dtype) for dtype in dtypes]
            return list(_matmul(*problem, " ".join(names)))
        names = [
            MAXIMUM if dtype is MAXIMUM else name_of(tensor.dtype)
            for dtype, tensor in zip(dtypes, out, strict=True)
        ]
        results = _matmul(*problem, " ".join(names))
        return [to.copy_(result) for to, result in zip(out, results, strict=True)]

    def quantize(self, x: Tensor, dtype: DType) -> Any:
        if _is_watched(x, ()):
            return _quantize(x, _to_dtype(dtype))
        return super().quantize(x, dtype)

    def spmm(self, a: RowMatrix, x: Tensor, y: Tensor, scalars: Sequence[Any]) -> None:
        if not _is_watched(x, ()):
            return super().spmm(a, x, y, scalars)
        _spmm(
            [self.from_host(part, x) for part in (a.values, a.columns, a.offsets)],
            [*a.shape, a.block_size, a.longest_row],
            x,
            y,
            [s if isinstance(s, complex) else 0 for s in scalars],
            [None if isinstance(s, complex) else s for s in scalars],
        )


TORCH = Torch()
register(Tensor, TORCH)


def _parse(dtypes: str) -> list[str]:
    return [MAXIMUM if name == MAXIMUM else name for name in dtypes.split()]


@torch.library.custom_op(
    "sparselt::matmul",
    mutates_args=(),
    schema="(str formula, Tensor x, Tensor values, Tensor positions, Tensor? x_scale, "
    "Tensor? scale, Tensor? bias, Tensor? counts, Tensor[] arrays, float[] numbers, "
    "int flags, str dtypes) -> Tensor[]",
)
def _matmul(*arguments: Any) -> list[Tensor]:
    *factors, arrays, numbers, flags, dtypes = arguments
    problem = (*factors, tuple(arrays), tuple(numbers), flags)
    return Framework.matmul(TORCH, problem, _parse(dtypes), None)


@_matmul.register_fake
def _(formula: str, x: Tensor, values: Tensor, *rest: Any) -> list[Tensor]:
    *_, flags, dtypes = rest
    return TORCH.new_outputs(x, values, flags, _parse(dtypes))


@torch.library.custom_op("sparselt::quantize", mutates_args=())
def _quantize(x: Tensor, dtype: torch.dtype) -> tuple[Tensor, Tensor]:
    return Framework.quantize(TORCH, x, dtype)


_quantize.register_fake(TORCH.new_quantized)


@torch.library.custom_op(
    "sparselt::spmm",
    mutates_args=("y",),
    schema="(Tensor[] parts, SymInt[] sizes, Tensor x, Tensor(a!) y, Scalar[] numbers, "
    "Tensor?[] on_device) -> ()",
)
def _spmm(*arguments: Any) -> None:
    (values, columns, offsets), (m, k, *sizes), x, y, numbers, on_device = arguments
    scalars = [
        complex(number) if tensor is None else tensor
        for number, tensor in zip(numbers, on_device, strict=True)
    ]
    a = RowMatrix(values, columns, offsets, (m, k), *sizes)
    Framework.spmm(TORCH, a, x, y, scalars)


@torch.library.custom_op("sparselt::decompress", mutates_args=())
def _decompress(values: Tensor, positions: Tensor) -> Tensor:
    dense: Tensor = decompress(Packed(values, positions))
    return dense


@_decompress.register_fake
def _(values: Tensor, positions: Tensor) -> Tensor:
    return values.new_empty(Packed(values, positions).shape)


# As an op this fails when a gradient is computed, not when its graph is traced.
@torch.library.custom_op("sparselt::refuse_gradient", mutates_args=())
def _refuse_gradient(incoming: Tensor, like: Tensor) -> Tensor:
    raise NotImplementedError(
        "sparselt has gradients for the input and bias of a plain 16-bit linear "
        "layer only, and none for epilogues, residuals, fused MLPs, experts or 8-bit "
        "types; convert with sparsify(model, fuse=False)"
    )


@_refuse_gradient.register_fake
def _(incoming: Tensor, like: Tensor) -> Tensor:
    return torch.empty_like(like)


def _save_matmul(ctx: Any, inputs: tuple[Any, ...], output: list[Tensor]) -> None:
    formula, x, values, positions, _, _, bias, _, arrays, numbers, _, _ = inputs
    # PyTorch takes an empty list for one of tensors, and wants one back.
    ctx.of_numbers = None if numbers else []
    ctx.is_plain = (
        formula in ("", "sum + bias")
        and values.ndim == 2
        and values.itemsize == 2
        and not values.requires_grad
    )
    if ctx.is_plain:
        ctx.save_for_backward(values, positions, bias)
    else:
        ctx.save_for_backward(*inputs[1:8], *arrays)


def _differentiate_matmul(ctx: Any, gradients: list[Tensor]) -> tuple[Any, ...]:
    incoming = gradients[0]
    if not ctx.is_plain:
        refusals = [
            _refuse_gradient(incoming, tensor)
            if tensor is not None and tensor.requires_grad
            else None
            for tensor in ctx.saved_tensors
        ]
        return None, *refusals[:7], refusals[7:], ctx.of_numbers, None, None
    values, positions, bias = ctx.saved_tensors
    of_x = incoming.to(values.dtype) @ _decompress(values, positions)
    of_bias = None if bias is None else incoming.sum_to_size(bias.shape)
    return None, of_x, None, None, None, None, of_bias, None, [], [], None, None


def _save_quantize(ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
    ctx.save_for_backward(inputs[0])


def _differentiate_quantize(ctx: Any, _: Any, of_scale: Tensor) -> tuple[Any, ...]:
    return _refuse_gradient(of_scale, *ctx.saved_tensors), None


_matmul.register_autograd(_differentiate_matmul, setup_context=_save_matmul)
_quantize.register_autograd(_differentiate_quantize, setup_context=_save_quantize)
