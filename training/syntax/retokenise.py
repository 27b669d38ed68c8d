"""Moves an analysis from a treebank's words to the Moses tokens that the selector will see."""

from collections.abc import Iterator, Sequence

from selector.text.tokens import Tokenizer
from training.syntax.treebank import Sentence, Word


def retokenise(sentence: Sentence, tokenizer: Tokenizer) -> Sentence:
    """The same tree over Moses tokens.

    A token that covers several words (`well-known`, `zum`) stands for the one nearest the root.
    Of several tokens in one word (`t ex`, `AT & T`) the first that is not a mere sign stands for
    it, and the others hang from that one as `punct` or `fixed`.
    """
    tokens = tokenizer.words(sentence.text)
    if tokens == sentence.forms or not tokens:
        return sentence
    words, depths = sentence.words, sentence.depths()
    spans = list(find_spans(tokens, sentence.text))
    covered = [
        [w for w, word in enumerate(words) if word.span[0] < end and start < word.span[1]]
        for start, end in spans
    ]
    if not all(covered):  # The tokeniser dropped a control character inside a word.
        return sentence
    stands_for = [min(some, key=lambda w: (depths[w], words[w].tag == "PUNCT")) for some in covered]
    is_sign = [not any(map(str.isalnum, token)) for token in tokens]

    carrier = {w: t for t, some in enumerate(covered) for w in some}
    if len(carrier) < len(words):  # It dropped a whole word.
        return sentence
    for t in sorted(range(len(tokens)), key=lambda t: (is_sign[t], t), reverse=True):
        carrier[stands_for[t]] = t

    moved = []
    for t, (token, span, w) in enumerate(zip(tokens, spans, stands_for, strict=True)):
        word = words[w]
        if carrier[w] == t:
            head = carrier[word.head]
            moved.append(Word(token, word.tag, head, word.relation, word.morphology, span))
        elif is_sign[t]:
            moved.append(Word(token, "PUNCT", carrier[w], "punct", "_", span))
        else:
            moved.append(Word(token, word.tag, carrier[w], "fixed", word.morphology, span))
    return Sentence(sentence.text, tuple(moved))


def find_spans(tokens: Sequence[str], text: str) -> Iterator[tuple[int, int]]:
    """Where each token stands in the text; an empty span if it is not there."""
    end = 0
    for token in tokens:
        start = text.find(token, end)
        yield (start, end := start + len(token)) if start >= 0 else (0, 0)
