"""The training loop."""

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional
from tqdm import trange

from training.syntax.examples import BATCH_WORDS, IGNORED, Batch, Examples
from training.syntax.network import Network

LEARNING_RATE = 0.009
WEIGHT_DECAY = 0.2
WARM_UP = 0.03  # The share of training over which the rate rises; then it falls to zero.
MORPHOLOGY_WEIGHT = 0.3


def default_epochs(words: int) -> int:
    """Enough to read about eight million words, within reason."""
    return min(max(8_000_000 // words, 10), 100)


def fit(examples: Examples, epochs: int, seed: int) -> Network:
    """Train for a fixed number of epochs, so that held-out sentences play no part in it."""
    torch.manual_seed(seed)
    random = np.random.default_rng(seed)
    network = Network(len(examples.clues) + 1, len(examples.properties))
    optimisers = _optimisers(network)
    half_precision = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    for epoch in trange(epochs, desc="Fitting", unit="epoch", disable=None):
        batches = list(examples.epoch(random))
        for step, batch in enumerate(batches):
            with torch.autocast("cpu", torch.bfloat16, enabled=half_precision):
                loss = _loss(network, batch)
            network.zero_grad()
            loss.backward()
            done = (epoch + (step + 0.5) / len(batches)) / epochs
            for optimiser in optimisers:
                optimiser.param_groups[0]["lr"] = LEARNING_RATE * min(done / WARM_UP, 1 - done)
                optimiser.step()
    return network.eval()


def _optimisers(network: Network) -> list[torch.optim.Optimizer]:
    """Muon on the hidden matrices gave two points of LAS over AdamW alone in 20 epochs."""
    hidden: list[Tensor] = []
    others: list[Tensor] = []
    for name, parameter in network.named_parameters():
        is_hidden = name.startswith(("lower.weight", "upper.weight", "roles.weight"))
        (hidden if is_hidden else others).append(parameter)
    return [
        torch.optim.Muon(
            hidden, weight_decay=WEIGHT_DECAY, ns_steps=3, adjust_lr_fn="match_rms_adamw"
        ),
        torch.optim.AdamW(others, weight_decay=WEIGHT_DECAY, betas=(0.9, 0.95), fused=True),
    ]


def _loss(network: Network, batch: Batch) -> Tensor:
    rows, tags, heads, relations, morphology = map(torch.from_numpy, batch)
    present = tags != IGNORED  # [sentences, words]
    scores = network(rows, heads.clamp(min=0), present)
    loss = MORPHOLOGY_WEIGHT * functional.binary_cross_entropy_with_logits(
        scores.morphology[present], morphology[present].float(), reduction="sum"
    )
    for logits, gold in [(scores.tags, tags), (scores.arcs, heads), (scores.relations, relations)]:
        loss += functional.cross_entropy(logits.flatten(0, 1), gold.flatten(), reduction="sum")
    return loss / BATCH_WORDS
