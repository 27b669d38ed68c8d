"""Lets the teacher write text, and keeps what it thought likely at each step."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from tqdm import trange

from selector.arrays import Floats, Ints

_TEXTS, _STEPS = 256, 48  # Per round.
_KEPT = 48  # The likeliest pieces at each step. They teach far more than the drawn one alone.


@dataclass(frozen=True)
class Writing:
    drawn: Ints  # [texts, steps]
    likely: Ints  # [texts, steps, kept]
    chances: Floats  # [texts, steps, kept]


@torch.no_grad()
def write(teacher: Any, rounds: int) -> Writing:
    output = teacher.get_output_embeddings().weight.float()
    output = (output - output.mean(0)).bfloat16()  # Centred, or large logits lose their precision.
    written = [_round(teacher, output) for _ in trange(rounds, desc="Writing", disable=None)]
    return Writing(*map(np.concatenate, zip(*written, strict=True)))


def _round(teacher: Any, output: Any) -> list[Any]:
    drawn, cache, steps = torch.full((_TEXTS, 1), teacher.config.bos_token_id), None, []
    for _ in range(_STEPS):
        state = teacher.base_model(drawn, past_key_values=cache, use_cache=True)
        cache = state.past_key_values
        chances = (state.last_hidden_state[:, -1] @ output.T).float().softmax(-1)
        top, ladder = chances.topk(_KEPT, sorted=False), chances.cumsum(-1)
        drawn = torch.searchsorted(ladder, torch.rand(_TEXTS, 1) * ladder[:, -1:])
        drawn = drawn.clamp(max=len(output) - 1)
        steps.append((drawn[:, 0].int(), top.indices.int(), top.values.half()))
    return [torch.stack(each, 1).numpy() for each in zip(*steps, strict=True)]
