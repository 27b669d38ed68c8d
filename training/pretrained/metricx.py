"""MetricX-24: loading it, and a torch module that computes its score and nothing else.

MetricX is an mT5 whose decoder takes one step. The score is one logit of that step.
"""

from typing import Any

import torch
import transformers
from torch import Tensor, nn

from selector.errors import ModelError
from selector.pretrained.quality import WINDOW, prompt
from training.pretrained.original import has_pieces, loading, require_weights

_TOKENIZER = "google/mt5-large"  # For every size: the checkpoints come without one.
SCORE_PIECE = 250089  # mT5's <extra_id_10>.
_EXPECTED = "expected MetricX-24, or a model with its architecture and its input"


def load(name: str) -> tuple[Any, Any, int]:
    """The model as transformers runs it, its tokeniser, and the piece whose logit is the score."""
    with loading(name):
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        is_mt5 = config.model_type in ("mt5", "t5") and config.feed_forward_proj == "gated-gelu"
        if not is_mt5 or "metricx-23" in name.lower():  # That one reads its texts in other order.
            raise ModelError(f"{name} cannot estimate quality; {_EXPECTED}")
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False)
        if not has_pieces(tokenizer):
            tokenizer = transformers.AutoTokenizer.from_pretrained(_TOKENIZER)
        # transformers 5 ties the head to the embeddings whatever the checkpoint says.
        config.tie_word_embeddings = config.scale_decoder_outputs = False
        model, report = transformers.AutoModelForSeq2SeqLM.from_pretrained(
            name, config=config, dtype=torch.float32, output_loading_info=True
        )
    require_weights(name, report, unused="embed_tokens")
    model.encoder.embed_tokens = model.decoder.embed_tokens = model.shared
    piece = SCORE_PIECE
    if config.vocab_size <= piece:
        piece = tokenizer.convert_tokens_to_ids("<extra_id_10>")
    return model.eval().requires_grad_(False), tokenizer, piece


def pieces(tokenizer: Any, source: str, text: str) -> Tensor:
    """The input as MetricX's own code makes it: with the tokeniser's closing piece removed."""
    return torch.tensor(tokenizer(prompt(source, text)).input_ids[:-1])


def reference(model: Any, piece: int, ids: Tensor) -> float:
    """The score before clipping, by transformers' own forward pass."""
    start = torch.zeros((1, 1), dtype=torch.long)
    return float(model(input_ids=ids[None], decoder_input_ids=start).logits[0, 0, piece])


class Scorer(nn.Module):
    outputs = ("errors",)

    def __init__(self, model: Any, piece: int) -> None:
        super().__init__()
        self.table = nn.Buffer(model.shared.weight.half())  # Only the rows in use are ever read.
        self.start = nn.Buffer(model.shared.weight[:1].clone())
        # What attention adds for each distance between two pieces: [heads, 2 * WINDOW - 1].
        bias = model.encoder.block[0].layer[0].SelfAttention.compute_bias(WINDOW, WINDOW)[0]
        self.by_distance = nn.Buffer(torch.cat([bias[:, 1:, 0].flip(1), bias[:, 0]], 1))
        self.encoder = nn.ModuleList(map(_EncoderLayer, model.encoder.block))
        self.decoder = nn.ModuleList(map(_DecoderLayer, model.decoder.block))
        self.norms = nn.ModuleList([model.encoder.final_layer_norm, model.decoder.final_layer_norm])
        self.head = nn.Buffer(model.lm_head.weight[piece].clone())

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        """From `ids` [pieces] to the score before clipping, [1]."""
        at = torch.arange(inputs["ids"].shape[0])
        bias = self.by_distance[:, at - at[:, None] + WINDOW - 1]
        text, state = self.table[inputs["ids"]].float(), self.start
        for layer in self.encoder:
            text = layer(text, bias)
        text = self.norms[0](text)
        for layer in self.decoder:
            state = layer(state, text)
        return (self.norms[1](state) * self.head).sum(1)


class _Layer(nn.Module):
    """The attention to the text and the feed-forward part of one of T5's blocks."""

    def __init__(self, block: Any) -> None:
        super().__init__()
        *_, attending, feeding = block.layer
        attention, dense = next(attending.children()), feeding.DenseReluDense
        self.heads, self.size = attention.n_heads, attention.key_value_proj_dim
        self.norm = attending.layer_norm
        self.q, self.k, self.v, self.o = attention.q, attention.k, attention.v, attention.o
        self.dense_norm = feeding.layer_norm
        self.gate, self.up, self.down = dense.wi_0, dense.wi_1, dense.wo

    def feed(self, states: Tensor) -> Tensor:
        normed = self.dense_norm(states)
        gate = nn.functional.gelu(self.gate(normed), approximate="tanh")
        return states + self.down(gate * self.up(normed))


class _EncoderLayer(_Layer):
    def forward(self, text: Tensor, bias: Tensor) -> Tensor:
        """`text` is [pieces, width], and `bias` [heads, pieces, pieces]."""
        normed = self.norm(text)
        q, k, v = (each(normed) for each in (self.q, self.k, self.v))
        q, k, v = (each.view(-1, self.heads, self.size).transpose(0, 1) for each in (q, k, v))
        read = (q @ k.transpose(1, 2) + bias).softmax(2) @ v
        return self.feed(text + self.o(read.transpose(0, 1).reshape(-1, self.heads * self.size)))


class _DecoderLayer(_Layer):
    """A step that is the first needs far less than transformers computes for it."""

    def __init__(self, block: Any) -> None:
        super().__init__(block)
        # Attending to one position just passes its value on.
        own, self.own_norm = block.layer[0].SelfAttention, block.layer[0].layer_norm
        self.own = _linear(own.o.weight @ own.v.weight)
        self.k = _linear(self.k.weight.T)
        self.of_head = nn.Buffer(torch.eye(self.heads).repeat_interleave(self.size, 1))

    def forward(self, state: Tensor, text: Tensor) -> Tensor:
        """`state` is [1, width]. Keys and values are projected by head, and not by piece."""
        state = state + self.own(self.own_norm(state))
        sought = self.k(self.q(self.norm(state)) * self.of_head)  # [heads, width]
        read = self.v((sought @ text.T).softmax(1) @ text) * self.of_head
        return self.feed(state + self.o(read.sum(0, keepdim=True)))


def _linear(weight: Tensor) -> nn.Linear:
    layer = nn.Linear(*weight.T.shape, bias=False, device="meta")
    layer.weight = nn.Parameter(weight.contiguous(), requires_grad=False)
    return layer
