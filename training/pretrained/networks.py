"""Torch modules with the inputs and outputs of the graphs that `selector.pretrained` runs."""

from typing import Any

import torch
from torch import Tensor, nn

_NEVER = -1e9  # A score that softmax turns into zero.
_FEWEST_COMMON = 8192


class Network(nn.Module):
    """A transformers model that reads one sequence, or a pack if `first_position` is set."""

    def __init__(self, model: Any, first_position: int | None) -> None:
        super().__init__()
        self.model = model
        self.first_position = first_position

    def run(self, inputs: dict[str, Tensor], **options: Any) -> Any:
        if self.first_position is not None:
            options["position_ids"] = inputs["positions"][None] + self.first_position
            options["attention_mask"] = torch.where(inputs["visible"], 0.0, _NEVER)[None, None]
        if hasattr(self.model.config, "use_cache"):
            options["use_cache"] = False
        return self.model(input_ids=inputs["ids"][None], **options)


class Encoder(Network):
    outputs = ("states",)

    def __init__(self, model: Any, first_position: int | None, layer: int) -> None:
        super().__init__(model, first_position)
        self.layer = layer

    def forward(self, inputs: dict[str, Tensor]) -> Tensor:
        """The vectors after `layer`: [slots, width]. The export drops the layers above it."""
        return self.run(inputs, output_hidden_states=True).hidden_states[self.layer][0]


class Predictor(Network):
    outputs = ("log_probs", "likeliest")

    def __init__(self, model: Any, first_position: int | None) -> None:
        super().__init__(model, first_position)
        self.every_piece: nn.Module | None = None

    def trim(self) -> None:
        """Normalise over the first sixth of the vocabulary and the wanted pieces alone.

        Tokenisers number their pieces by frequency, so these hold most of the probability.
        """
        head = self.model.get_output_embeddings()
        self.common = min(head.out_features, max(_FEWEST_COMMON, head.out_features // 6))
        self.every_piece = nn.Embedding.from_pretrained(head.weight)
        self.every_bias = torch.zeros(head.out_features) if head.bias is None else head.bias.data
        head.weight = nn.Parameter(head.weight[: self.common], requires_grad=False)
        head.bias = nn.Parameter(self.every_bias[: self.common], requires_grad=False)

    def forward(self, inputs: dict[str, Tensor]) -> tuple[Tensor, Tensor]:
        """Log-probabilities at the slots `at`: of each `wanted` piece, and of the likeliest."""
        at, wanted = inputs["at"], inputs["wanted"]

        def add_wanted(_: nn.Module, states: tuple[Tensor], logits: Tensor) -> Tensor:
            if self.every_piece is None:
                return logits
            own = states[0] @ self.every_piece(wanted).T + self.every_bias[wanted]
            # A common piece has its column already, and must not count twice.
            return torch.cat([logits, torch.where(wanted < self.common, _NEVER, own)], -1)

        # Hooks keep whatever else the model does around its head, such as capping the logits.
        head = self.model.get_output_embeddings()
        with (
            head.register_forward_pre_hook(lambda _, states: states[0][:, at]),
            head.register_forward_hook(add_wanted),
        ):
            log_probs = self.run(inputs).logits[0].log_softmax(1)  # [at, columns]
        if self.every_piece is not None:
            added = torch.arange(wanted.shape[0]) + self.common
            wanted = torch.where(wanted < self.common, wanted, added)
        return log_probs[:, wanted], log_probs.amax(1)
