"""Distilling the background model, at a tiny size."""

import numpy as np
import pytest
import torch
import transformers

from models.recipes.background import teacher
from models.recipes.background.__main__ import TEACHER, save
from models.recipes.background.lessons import make_lessons
from models.recipes.background.student import teach
from selector.graph import Graph


def test_the_eight_bit_graph_scores_words_as_the_student_does(tmp_path, monkeypatch):
    monkeypatch.setattr(teacher, "_TEXTS", 24)
    torch.manual_seed(0)
    model = transformers.AutoModelForCausalLM.from_pretrained(TEACHER, dtype=torch.bfloat16)
    tokenizer = transformers.AutoTokenizer.from_pretrained(TEACHER)
    pieces = [tokenizer.decode([piece]) for piece in range(len(tokenizer))]
    lessons = make_lessons(teacher.write(model.eval(), 1), pieces, seed=0)
    student = teach(lessons, model.get_input_embeddings().weight.detach().float().numpy())
    save(student, lessons, tmp_path)

    contexts, words = lessons.contexts[:200], lessons.answers[:200, 0]
    ids = np.vstack([words, contexts.T]).astype(np.int32)
    ((_, fit),) = Graph(tmp_path / "background.onnx")(ids=ids)
    wanted = (student(torch.tensor(contexts)) * student.word_vectors[words]).sum(1).detach().numpy()
    assert fit == pytest.approx(wanted, abs=0.2 * float(wanted.std()))
