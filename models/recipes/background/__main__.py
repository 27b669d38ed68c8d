"""`python -m models.recipes.background FOLDER` rebuilds the bundled background model of English."""

import sys
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
import transformers

from models.recipes.background.lessons import Lessons, make_lessons
from models.recipes.background.student import Student, teach
from models.recipes.background.teacher import write
from selector.text.tokens import form_hash
from training.fit.graphs import build_graph

TEACHER, ROUNDS, SEED = "distilbert/distilgpt2", 90, 0

# Both layers multiply bytes, which is several times quicker. Every scale is fixed, so a word's
# score does not depend on its batch.
_GRAPH = """
background (int32[4, words] ids) => (float[2, words] scores) {
    word_row, context_rows = Split <axis = 0> (ids, word_and_context)
    context_ids = Transpose (context_rows)
    context_bytes = Gather (context_vectors, context_ids)
    context = Flatten (context_bytes)
    one = Constant <value = float {1}> ()
    zero = Constant <value = int8 {0}> ()
    lowest = Constant <value = uint8 {0}> ()  # Clipping at 0 is the ReLU.
    mixed = com.microsoft.MatMulIntegerToFloat (
        context, hidden_weights, one, one, middle, zero, hidden_bias
    )
    hidden = QuantizeLinear (mixed, hidden_step, lowest)
    wanted = com.microsoft.QGemm (hidden, one, lowest, output_weights, fit_step, zero, output_bias)
    word_bytes = Gather (word_vectors, word_row)
    word = Cast <to = 1> (word_bytes)
    products = Mul (word, wanted)
    fit = ReduceSum <keepdims = 0> (products, last_axis)
    alone = Gather (unigram, word_row)
    log_prob = Add (alone, fit)
    scores = Concat <axis = 0> (log_prob, fit)
}
"""


def _in_steps(values: Any, most: int) -> tuple[Any, float]:
    step = float(values.abs().max()) / most
    return (values / step).round().numpy().astype(np.int8), step


@torch.no_grad()
def save(student: Student, lessons: Lessons, folder: Path) -> None:
    contexts, context_step = _in_steps(student.context_vectors, 127)
    words, word_step = _in_steps(student.word_vectors, 127)
    # Seven bits, or pairs of products would overflow on processors without VNNI.
    first, first_step = _in_steps(student.hidden.weight.T, 63)
    second, second_step = _in_steps(student.output.weight.T, 63)
    usual = student.context_vectors[torch.tensor(lessons.contexts[:50_000])].flatten(1)
    hidden_step = float(student.hidden(usual).max()) / 255
    mixed_step, wanted_step = context_step * first_step, hidden_step * second_step
    graph = build_graph(
        _GRAPH,
        "com.microsoft",
        context_vectors=(contexts.astype(int) + 128).astype(np.uint8),
        middle=np.array(128, np.uint8),
        hidden_weights=first,
        hidden_bias=(student.hidden.bias / mixed_step).round().numpy(),
        hidden_step=np.array(hidden_step / mixed_step, np.float32),
        output_weights=second,
        output_bias=(student.output.bias / wanted_step).round().int().numpy(),
        word_vectors=words,
        fit_step=np.array(wanted_step * word_step, np.float32),
        unigram=student.unigram.numpy(),
        word_and_context=np.array([1, 3]),
        last_axis=np.array([-1]),
    )
    folder.mkdir(parents=True, exist_ok=True)
    onnx.save(graph, folder / "background.onnx")
    keys, at = np.unique(np.array(list(map(form_hash, lessons.words)), np.uint32), True)
    ids = np.array(list(lessons.words.values()), np.int32)[at, None]
    np.savez(folder / "background-words.npz", keys=keys, values=ids)


def main(folder: Path) -> None:
    torch.manual_seed(SEED)
    teacher = transformers.AutoModelForCausalLM.from_pretrained(TEACHER, dtype=torch.bfloat16)
    tokenizer = transformers.AutoTokenizer.from_pretrained(TEACHER)
    pieces = [tokenizer.decode([piece]) for piece in range(len(tokenizer))]
    lessons = make_lessons(write(teacher.eval(), ROUNDS), pieces, SEED)
    piece_vectors = teacher.get_input_embeddings().weight.detach().float().numpy()
    save(teach(lessons, piece_vectors), lessons, folder)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
