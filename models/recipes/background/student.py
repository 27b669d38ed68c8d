"""A feed-forward language model whose scores need no normaliser, so a word costs microseconds."""

from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from models.recipes.background.lessons import Lessons
from selector.arrays import Floats
from selector.features.background import CONTEXT, EDGE

_WIDTH, _UNITS = 64, 192
_BATCH, _EPOCHS, _RATE = 512, 4, 4e-3
_SELF_NORMALISING = 0.1


class Student(torch.nn.Module):
    def __init__(self, vectors: Any, unigram: Any) -> None:
        super().__init__()
        self.context_vectors = torch.nn.Parameter(vectors.clone())  # [words, width]
        self.word_vectors = torch.nn.Parameter(vectors.clone())
        self.hidden = torch.nn.Linear(CONTEXT * _WIDTH, _UNITS)
        self.output = torch.nn.Linear(_UNITS, _WIDTH)
        self.unigram = unigram  # [words]: log-probabilities, which the network only adjusts.

    def forward(self, contexts: Any) -> Any:
        """From [lessons, CONTEXT] to a vector whose product with a word's is that word's fit."""
        vectors = torch.nn.functional.embedding(contexts, self.context_vectors)
        return self.output(self.hidden(vectors.flatten(1)).relu())


def teach(lessons: Lessons, piece_vectors: Floats) -> Student:
    """Start from the teacher's `piece_vectors`, so that a rare word acts like its neighbours."""
    size = len(lessons.words) + EDGE + 1
    mass = np.bincount(lessons.answers.ravel(), lessons.chances.ravel(), size) + 0.5
    vectors = (
        torch.zeros(size, piece_vectors.shape[1]).index_add(
            0, torch.tensor(lessons.word_of_piece), torch.tensor(piece_vectors)
        )
        / torch.tensor(np.bincount(lessons.word_of_piece, minlength=size)).clamp(min=1)[:, None]
    )
    reduced = torch.pca_lowrank(vectors, _WIDTH, niter=6)[0]
    student = Student(
        0.4 * reduced / reduced.std(), torch.tensor(np.log(mass / mass.sum())).float()
    )

    contexts, answers, chances = map(
        torch.tensor, (lessons.contexts, lessons.answers, lessons.chances)
    )
    batches = [each for _ in range(_EPOCHS) for each in torch.randperm(len(contexts)).split(_BATCH)]
    optimiser = torch.optim.Adam(student.parameters(), _RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0, len(batches))
    # Common words are always in the normaliser, and a random few stand for the rest.
    common, drawn = 1500, 1500
    stands_for = torch.zeros(common + drawn)
    stands_for[common:] = np.log((size - common) / drawn)
    for batch in tqdm(batches, "Distilling", disable=None):
        wanted = student(contexts[batch])
        among = torch.cat([torch.arange(common), common + torch.randperm(size - common)[:drawn]])
        scores = wanted @ student.word_vectors[among].T + (student.unigram[among] + stands_for)
        normaliser = scores.logsumexp(1)
        mean_answer = torch.nn.functional.embedding_bag(
            answers[batch], student.word_vectors, mode="sum", per_sample_weights=chances[batch]
        )
        loss = chances[batch].sum(1) * normaliser - (wanted * mean_answer).sum(1)
        optimiser.zero_grad()
        (loss + _SELF_NORMALISING * normaliser**2).mean().backward()
        optimiser.step()
        schedule.step()
    return student
