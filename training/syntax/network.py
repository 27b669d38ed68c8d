"""The tagger and parser: summed clue vectors, two BiLSTM layers, and a biaffine choice of head."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from selector.syntax import TAGS
from selector.syntax.parses import ROOT

WIDTH = 96  # Of a word's vector.
HIDDEN = 96  # Of each direction of each LSTM layer.
ARC = 64  # Of a word as a dependent, and as a head, when heads are chosen.
LABEL = 64  # The same, when relations are chosen.
REACH = 8  # Heads further away than this share one score for their distance.
DROPOUT = 0.3
RECURRENT_DROPOUT = 0.2


class Scores(NamedTuple):
    """Logits, each [sentences, words, choices]."""

    tags: Tensor
    arcs: Tensor  # A word that chooses itself is the root.
    relations: Tensor  # Given the heads. `root` is not among them.
    morphology: Tensor  # Learnt only because it teaches the first layer about agreement.


class Network(nn.Module):
    """`export.py` states the same calculation in ONNX."""

    def __init__(self, clues: int, properties: int) -> None:
        super().__init__()
        self.vectors = nn.EmbeddingBag(clues, WIDTH, mode="sum", padding_idx=0)
        nn.init.normal_(self.vectors.weight[1:], std=0.05)
        self.lower = nn.LSTM(WIDTH, HIDDEN, batch_first=True, bidirectional=True)
        self.upper = nn.LSTM(2 * HIDDEN, HIDDEN, batch_first=True, bidirectional=True)
        self.roles = nn.Linear(2 * HIDDEN, 2 * ARC + 2 * LABEL)
        self.tag = nn.Linear(WIDTH + 2 * HIDDEN, len(TAGS))
        self.query = nn.Linear(ARC, ARC)
        self.distance = nn.Linear(ARC, 2 * REACH + 1)
        self.relation = nn.Linear(3 * LABEL, ROOT)
        self.morphology = nn.Linear(WIDTH + 2 * HIDDEN, properties)

    def forward(self, rows: Tensor, heads: Tensor, present: Tensor) -> Scores:
        """`rows`: [sentences, words, CLUES], 0 if unknown. The others: [sentences, words].

        The LSTMs read the padding, which is twice as fast as packing. Batches are of nearly
        one length, and at run time there is no padding.
        """
        sentences, words, _ = rows.shape
        vectors = self._drop(self.vectors(rows.flatten(0, 1)).view(sentences, words, WIDTH))
        lower = self._read(self.lower, vectors)
        upper = self._drop(lower + self._read(self.upper, self._drop(lower)))
        roles = self._drop(functional.leaky_relu(self.roles(upper), 0.1))
        dependent, head, child, parent = roles.split([ARC, ARC, LABEL, LABEL], dim=-1)

        position = torch.arange(words)
        distance = (position - position[:, None]).clamp(-REACH, REACH) + REACH  # [words, words]
        arcs = self.query(dependent) @ head.mT
        arcs = arcs + self.distance(dependent).gather(2, distance.expand(sentences, -1, -1))
        parent = parent.gather(1, heads[..., None].expand(-1, -1, LABEL))
        return Scores(
            tags=self.tag(torch.cat([vectors, upper], dim=-1)),
            arcs=arcs.masked_fill(~present[:, None], -1e4),
            relations=self.relation(torch.cat([child, parent, child * parent], dim=-1)),
            morphology=self.morphology(torch.cat([vectors, lower], dim=-1)),
        )

    def _read(self, lstm: nn.LSTM, vectors: Tensor) -> Tensor:
        """Run an LSTM with dropout on its recurrent weights."""
        dropped = {
            name: functional.dropout(weight, RECURRENT_DROPOUT, self.training)
            for name, weight in lstm.named_parameters()
            if name.startswith("weight_hh")
        }
        return torch.func.functional_call(lstm, dropped, (vectors,))[0]

    def _drop(self, vectors: Tensor) -> Tensor:
        """Dropout with one mask for all the words of a sentence."""
        keep = vectors.new_ones(len(vectors), 1, vectors.shape[-1])
        return vectors * functional.dropout(keep, DROPOUT, self.training)
