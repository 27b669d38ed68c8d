"""What one would use instead of the selector, each written as a plain, fair script.

    python -m benchmarks.peers ROWS.tsv     # chrF consensus as a pipe stage

Each imports only what it needs, so that its start is not charged with the other's.
"""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path

_BATCH = 256


def consensus(rows: Sequence[Sequence[str]]) -> list[int]:
    """For each row of candidates, the one with the highest chrF against them all.

    Of two it only takes the longer, so with two engines it is a peer for speed alone.
    """
    from fastchrf import pairwise_chrf

    totals = ([sum(scores) for scores in matrix] for matrix in pairwise_chrf(rows, rows))
    return [each.index(max(each)) for each in totals]


def consensus_pipe(lines: Iterable[str]) -> Iterator[str]:
    """Takes and gives lines as `selector` does."""
    rows = (line.removesuffix("\n").split("\t")[1:] for line in lines)
    while batch := list(islice(rows, _BATCH)):
        yield "".join(f"{row[best]}\n" for row, best in zip(batch, consensus(batch), strict=True))


def most_fluent(rows: Sequence[Sequence[str]], name: str) -> list[int]:
    """For each row of candidates, the one with a causal model's highest mean log-probability."""
    import torch
    import transformers

    model = transformers.AutoModelForCausalLM.from_pretrained(name).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(name)
    by_length: dict[int, dict[str, list[int]]] = {}  # Texts of one length need no padding.
    for text in {text for row in rows for text in row}:
        ids = [tokenizer.bos_token_id, *tokenizer(text).input_ids]
        by_length.setdefault(len(ids), {})[text] = ids

    loss: dict[str, float] = {}
    for texts in by_length.values():
        means = []
        for batch in torch.tensor(list(texts.values())).split(8):
            with torch.no_grad():
                logits = model(batch).logits[:, :-1].flatten(0, 1)
            each = torch.nn.functional.cross_entropy(
                logits, batch[:, 1:].flatten(), reduction="none"
            )
            means += each.view(len(batch), -1).mean(1).nan_to_num(torch.inf).tolist()
        loss |= dict(zip(texts, means, strict=True))
    return [row.index(min(row, key=loss.__getitem__)) for row in rows]


def most_similar(rows: Sequence[Sequence[str]], name: str) -> list[int]:
    """For each source and its candidates, the one nearest the source by an encoder's cosine.

    The sentence vector is the model's pooled output, as LaBSE defines it.
    """
    import torch
    import transformers

    model = transformers.AutoModel.from_pretrained(name).eval()
    tokenizer, best = transformers.AutoTokenizer.from_pretrained(name), []
    for row in rows:
        with torch.no_grad():
            batch = tokenizer(list(row), padding=True, truncation=True, return_tensors="pt")
            vectors = model(**batch).pooler_output
        best.append(int(torch.cosine_similarity(vectors[:1], vectors[1:]).argmax()))
    return best


class PlainScript:
    """sacremoses and scikit-learn's RBF SVM, on the paper's surface features."""

    def __init__(
        self, rows: Sequence[Sequence[str]], references: Sequence[str], languages: tuple[str, str]
    ) -> None:
        """Trains. A row is the source, then the candidates; its label is by sentence BLEU."""
        from sacrebleu import BLEU
        from sacremoses import MosesTokenizer
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler
        from sklearn.svm import SVC

        self._source, self._target = map(MosesTokenizer, languages)
        bleu, labels = BLEU(effective_order=True), []
        for (_, *candidates), reference in zip(rows, references, strict=True):
            scores = [bleu.sentence_score(text, [reference]).score for text in candidates]
            labels.append(scores.index(max(scores)))
        features = [self.features(*row) for row in rows]
        self._svm = make_pipeline(StandardScaler(), SVC()).fit(features, labels)

    def choose(self, source: str, *candidates: str) -> str:
        return candidates[self._svm.predict([self.features(source, *candidates)])[0]]

    def features(self, source: str, *candidates: str) -> list[float]:
        """Each text's length and mean token length; each candidate's ratio and copied words."""
        original = self._source.tokenize(source, escape=False)
        values, known = _lengths(original), set(original)
        for text in candidates:
            tokens = self._target.tokenize(text, escape=False)
            copied = sum(token.islower() and token in known for token in tokens)
            values += [*_lengths(tokens), len(tokens) / max(1, len(original)), copied]
        return values


def _lengths(tokens: Sequence[str]) -> list[float]:
    return [len(tokens), sum(map(len, tokens)) / max(1, len(tokens))]


if __name__ == "__main__":
    with Path(sys.argv[1]).open(encoding="utf-8", newline="\n") as file:
        sys.stdout.buffer.writelines(text.encode() for text in consensus_pipe(file))
