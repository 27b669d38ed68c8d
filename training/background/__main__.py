"""`python -m training.background FOLDER` rebuilds the bundled background model of English."""

import sys
from pathlib import Path

import numpy as np
import onnx
import torch
import transformers

from selector.text.tokens import form_hash
from training.background.lessons import Lessons, make_lessons
from training.background.student import Student, teach
from training.background.teacher import write
from training.graphs import build_graph

TEACHER, ROUNDS, SEED = "distilbert/distilgpt2", 90, 0

_GRAPH = """
background (int32[4, words] ids) => (float[2, words] scores) {
    word_row, context_rows = Split <axis = 0> (ids, word_and_context)
    context_ids = Transpose (context_rows)
    context_bytes = Gather (context_vectors, context_ids)
    context_line = Flatten (context_bytes)
    context = Cast <to = 1> (context_line)
    mixed = Gemm (context, hidden_weights, hidden_bias)
    hidden = Relu (mixed)
    wanted = Gemm (hidden, output_weights, output_bias)
    word_bytes = Gather (word_vectors, word_row)
    word = Cast <to = 1> (word_bytes)
    products = Mul (word, wanted)
    fit = ReduceSum <keepdims = 0> (products, last_axis)
    alone = Gather (unigram, word_row)
    log_prob = Add (alone, fit)
    scores = Concat <axis = 0> (log_prob, fit)
}
"""


def save(student: Student, lessons: Lessons, folder: Path) -> None:
    weights = {name: value.detach().numpy() for name, value in student.named_parameters()}
    # Vectors are stored as bytes, with their scale folded into the neighbouring layer.
    steps = {
        name: np.abs(weights[name]).max() / 127 for name in ("context_vectors", "word_vectors")
    }
    graph = build_graph(
        _GRAPH,
        **{name: np.rint(weights[name] / step).astype(np.int8) for name, step in steps.items()},
        hidden_weights=weights["hidden.weight"].T * steps["context_vectors"],
        hidden_bias=weights["hidden.bias"],
        output_weights=weights["output.weight"].T * steps["word_vectors"],
        output_bias=weights["output.bias"] * steps["word_vectors"],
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
