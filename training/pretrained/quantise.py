"""Eight-bit stand-ins for a transformer's matrix products and embedding tables.

onnxruntime's own dynamic quantisation gives a whole input one scale. Language models have a few
pieces and a few channels with huge activations, which then round everything else away. Here each
piece gets its own scale, and large channels are scaled down and their weights up (SmoothQuant).
That is as quick, and twice as quick as the block-wise `MatMulNBits`.
"""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from scipy.linalg import hadamard
from torch import Tensor, nn
from transformers.pytorch_utils import Conv1D

# Without VNNI, x86 adds pairs of products in 16 bits, which hold 2 * 255 * 63 and little more.
_WEIGHT_LIMIT = 63
_TINY = 1e-6
_VOCABULARY = 8000  # A table or a layer with this many entries has one for each piece.
_HUGE_TABLE = 200 * 10**6  # Weights. Past this a table is most of the memory, and gets four bits.
_BLOCK = 64
_MIXED = 32  # Channels.


def quantise(
    model: nn.Module,
    run_sample: Callable[[], object],
    precise: bool = False,
    spared: Sequence[str] = (),
) -> None:
    """Swap in eight-bit layers, fitted to the activations that `run_sample` causes.

    A `precise` layer rounds only how its input differs from the usual one, and uses all eight bits
    of its weights, so its `Graph` needs `full_range`. Layers with one of `spared` in their names
    stay as they are.
    """
    seen: dict[nn.Module, list[Tensor]] = {}

    def listen(layer: nn.Module, inputs: tuple[Tensor, ...]) -> None:
        seen.setdefault(layer, []).append(inputs[0])

    layers = [layer for name, layer in model.named_modules() if not any(s in name for s in spared)]
    linear = [layer for layer in layers if type(layer) in (nn.Linear, Conv1D)]
    hooks = [layer.register_forward_pre_hook(listen) for layer in linear]
    run_sample()
    for hook in hooks:
        hook.remove()

    swapped: dict[nn.Module, nn.Module] = {}  # A layer under two names stays one layer.
    for layer in layers:
        if layer in seen:
            # Queries, keys and values have one input, which one gain lets the graph round once.
            alike = [_weight(other) for other in seen if seen[other][-1] is seen[layer][-1]]
            sample = torch.cat([each.flatten(end_dim=-2) for each in seen[layer]])
            swapped[layer] = _Linear(layer, sample, torch.cat(alike, 1), precise)
        elif type(layer) is nn.Embedding and layer.num_embeddings >= _VOCABULARY:
            huge = layer.weight.numel() > _HUGE_TABLE and layer.embedding_dim % _BLOCK == 0
            swapped[layer] = (_FourBitTable if huge else _Table)(layer.weight)
    for name, layer in list(model.named_modules(remove_duplicate=False)):
        if layer in swapped:
            model.set_submodule(name, swapped[layer])


def _weight(layer: Any) -> Tensor:
    """[inputs, outputs]"""
    return layer.weight if isinstance(layer, Conv1D) else layer.weight.T


def _rounded(values: Tensor, dim: int, limit: int) -> tuple[Tensor, Tensor]:
    scale = values.abs().amax(dim, keepdim=True).clamp(_TINY) / limit
    return (values / scale).round_().to(torch.int8).contiguous(), scale


def _loudness(values: Tensor) -> Tensor:
    """How much of its row's range each column of `values` typically takes."""
    shares = values / values.abs().amax(1, keepdim=True).clamp(_TINY)
    loudness = shares.square_().mean(0).sqrt()
    return loudness.clamp(0.3 * loudness.median() + _TINY)  # Other text may be louder there.


class _Table(nn.Module):
    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        self.rows, self.scale = map(nn.Buffer, _rounded(weight, 1, 127))

    def forward(self, ids: Tensor) -> Tensor:
        return self.rows[ids].float() * self.scale[ids]


class _FourBitTable(nn.Module):
    """Two weights in a byte, with a scale for each block of a row."""

    def __init__(self, weight: Tensor) -> None:
        super().__init__()
        levels, scale = _rounded(weight.unflatten(1, (-1, _BLOCK)), 2, 7)
        high, low = levels.chunk(2, dim=2)
        self.pairs = nn.Buffer(16 * high + low)  # [pieces, blocks, _BLOCK / 2]
        self.scale = nn.Buffer(scale.half())

    def forward(self, ids: Tensor) -> Tensor:
        pairs = self.pairs[ids].float()
        high = (pairs / 16).round()
        return (torch.cat([high, pairs - 16 * high], -1) * self.scale[ids].float()).flatten(-2)


class _Linear(nn.Module):
    def __init__(self, layer: Any, sample: Tensor, alike: Tensor, precise: bool) -> None:
        """`sample` is [pieces, inputs]. `alike` has the weights of all layers with this input."""
        super().__init__()
        weight, bias = _weight(layer), layer.bias
        self.register_buffer("centre", None)
        if precise or weight.shape[1] >= _VOCABULARY:
            # Such an input is mostly a constant, whose product can be had exactly.
            self.centre = nn.Buffer(sample.median(0).values)
            sample = sample - self.centre
            bias = self.centre @ weight + (0 if bias is None else bias)
        self.bias = None if bias is None else nn.Buffer(bias.detach())
        self.gain = nn.Buffer((_loudness(alike.T) / _loudness(sample)).sqrt())
        weight = weight / self.gain[:, None]
        # In a feed-forward layer any channel may be huge for one piece. Mixing spreads that out.
        is_mixed = precise and len(weight) > weight.shape[1] and len(weight) % _MIXED == 0
        self.register_buffer("mixing", None)
        if is_mixed:
            self.mixing = nn.Buffer(torch.tensor(hadamard(_MIXED) / _MIXED**0.5).float())
        rounded, scale = _rounded(self._mix(weight.T).T, 0, 127 if precise else _WEIGHT_LIMIT)
        self.rounded, self.scale = nn.Buffer(rounded), nn.Buffer(scale[0])

    def forward(self, inputs: Tensor) -> Tensor:
        inputs = self._mix((inputs if self.centre is None else inputs - self.centre) * self.gain)
        peak = inputs.abs().amax(-1, keepdim=True) + _TINY
        outputs = _Product.apply(inputs / peak, self.rounded, self.scale) * peak
        return outputs if self.bias is None else outputs + self.bias

    def _mix(self, rows: Tensor) -> Tensor:
        """A rotation, which changes no product if both its sides get it."""
        if self.mixing is None:
            return rows
        return (rows.reshape(-1, _MIXED) @ self.mixing).reshape(-1, len(self.gain))


class _Product(torch.autograd.Function):
    """Inputs in [-1, 1] times eight-bit weights."""

    @staticmethod
    def forward(_: Any, inputs: Tensor, rounded: Tensor, scale: Tensor) -> Tensor:
        return inputs @ rounded.float() * scale

    @staticmethod
    def symbolic(graph: Any, inputs: Any, rounded: Any, scale: Any) -> Any:
        step = graph.op("Constant", value_t=torch.tensor(1 / 127))
        zero = graph.op("Constant", value_t=torch.tensor(128, dtype=torch.uint8))
        levels = graph.op("QuantizeLinear", inputs, step, zero)
        result = graph.op("com.microsoft::MatMulIntegerToFloat", levels, rounded, step, scale, zero)
        return result.setType(inputs.type().with_sizes([None] * inputs.type().dim()))
