import re
from collections import Counter
from math import log
from statistics import fmean

import numpy as np
import pytest

from selector.features.syntax import CONTRAST_NAMES, POS_NAMES, TREE_NAMES, contrast, pos, tree
from selector.syntax import RELATIONS, TAGS, Parses

# A word is its tag, its head, its relation, and the confidence of each.
CLAUSE = "DET 1 det, NOUN 2 nsubj, VERB 2 root, NOUN 2 obj, PUNCT 2 punct"
FRAGMENT = "DET 2 det, DET 2 det, NOUN 2 root, PUNCT 2 punct"
COPULA = "PRON 2 nsubj, AUX 2 cop, ADJ 2 root"
BROKEN = "NOUN 2 obj, NOUN 2 obj, VERB 2 root, NOUN 2 nsubj, NOUN 2 nsubj, VERB 2 ccomp"


def written(text):
    words = [word.split() for word in text.split(",")]
    return [(tag, int(head), relation, 1, 1, 1) for tag, head, relation in words]


def drawn(seed):
    """Random trees, with empty sentences among them."""
    random = np.random.default_rng(seed)
    sentences = []
    for length in random.choice([0, 0, 1, 2, 9, 30], 12):
        order = random.permutation(length)
        heads = {word: order[random.integers(max(rank, 1))] for rank, word in enumerate(order)}
        relations = [
            "root" if heads[w] == w else random.choice(RELATIONS[:-1]) for w in range(length)
        ]
        sentences.append(
            [
                (random.choice(TAGS), heads[w], relations[w], *random.random(3))
                for w in range(length)
            ]
        )
    return sentences


def parses(sentences):
    offsets = np.cumsum([0, *map(len, sentences)])
    labels, confidences = [], []
    for start, sentence in zip(offsets, sentences, strict=False):
        for tag, head, relation, *sure in sentence:
            labels.append((TAGS.index(tag), start + head, RELATIONS.index(relation)))
            confidences.append(sure)
    return Parses(
        offsets,
        *np.array(labels, np.int64).reshape(-1, 3).T,
        *np.array(confidences, np.float32).reshape(-1, 3).T,
    )


def mean(values):
    return fmean([*values] or [0])


def depth(sentence, word):
    head = sentence[word][1]
    return 0 if head == word else 1 + depth(sentence, head)


def looped(sentence):
    """The features of one sentence, other than its defects, without arrays."""
    tags, heads, relations, tag_sure, head_sure, relation_sure = (
        [word[field] for word in sentence] for field in range(6)
    )
    words = range(len(sentence))
    arcs = [(w, heads[w]) for w in words if relations[w] not in ("root", "punct")]
    lengths = [abs(head - word) for word, head in arcs]
    return {
        **{f"{tag.lower()}_tag_share": mean(t == tag for t in tags) for tag in TAGS},
        **{f"{name}_relation_share": mean(r == name for r in relations) for name in RELATIONS},
        "tag_confidence": mean(tag_sure),
        "lowest_tag_confidence": min(tag_sure, default=0),
        "repeated_tag_share": mean(w > 0 and tags[w] == tags[w - 1] for w in words),
        "tree_depth": max((depth(sentence, w) for w in words), default=0),
        "mean_depth": mean(depth(sentence, w) for w in words),
        "mean_arc_length": mean(lengths),
        "longest_arc": max(lengths, default=0),
        "long_arc_share": mean(length > 5 for length in lengths),
        "head_final_share": mean(head > word for word, head in arcs),
        "most_dependents": max(Counter(head for _, head in arcs).values(), default=0),
        "root_position": relations.index("root") / len(words) if words else 0,
        "head_confidence": mean(head_sure),
        "lowest_head_confidence": min(head_sure, default=0),
        "doubtful_head_share": mean(sure < 0.5 for sure in head_sure),
        "relation_confidence": mean(relation_sure),
        "lowest_relation_confidence": min(relation_sure, default=0),
    }


def bags(sentence):
    found = {}
    for word, (tag, head, relation, *_) in enumerate(sentence):
        content = tag in ("ADJ", "ADV", "NOUN", "NUM", "PROPN", "VERB")
        parts = [
            ("tag", tag, True),
            ("relation", relation, True),
            ("content_relation", relation, content),
            ("tag_pair", (sentence[head][0], tag), content and head != word),
            ("role", (relation, tag), content),
            ("level", min(depth(sentence, word), 7), content),
            ("root_tag", tag, head == word),
            ("root_frame", relation, sentence[head][2] == "root" and relation != "punct"),
        ]
        for name, part, counts in parts:
            found.setdefault(name, Counter())[part] += counts
    return found


def named(names, row):
    return dict(zip(names, row.tolist(), strict=True))


@pytest.mark.parametrize("seed", range(5))
def test_shares_and_shapes_match_a_plain_loop(seed):
    sentences = drawn(seed)
    rows = np.hstack([pos(parses(sentences)), tree(parses(sentences))])
    for sentence, row in zip(sentences, rows, strict=True):
        found, expected = named(POS_NAMES + TREE_NAMES, row), looped(sentence)
        assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("seed", range(5))
def test_contrasts_match_a_plain_loop(seed):
    sources, candidates = drawn(seed), drawn(seed + 100)
    rows = contrast(parses(sources), parses(candidates))
    for source, candidate, row in zip(sources, candidates, rows, strict=True):
        before, after, expected = bags(source), bags(candidate), {}
        for name in before | after:
            old, new = before.get(name, Counter()), after.get(name, Counter())
            differing = (old - new).total() + (new - old).total()
            expected[f"{name}_distance"] = differing / max((old + new).total(), 1)
        old, new = looped(source), looped(candidate)
        for name in ["tree_depth", "mean_depth", "mean_arc_length"]:
            expected[f"{name}_change"] = log((1 + new[name]) / (1 + old[name]))
            expected[f"{name}_gap"] = abs(expected[f"{name}_change"])
        for name in ["head_final_share", "root_position", "tag_confidence", "head_confidence"]:
            expected[f"{name}_change"] = new[name] - old[name]
        found = named(CONTRAST_NAMES, row)
        assert {name: found[name] for name in expected} == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize(
    "text, defects",
    [
        (CLAUSE, ""),
        (COPULA, ""),
        (
            FRAGMENT,
            "no_verb no_subject root_is_no_predicate root_lacks_subject doubled_determiners",
        ),
        (
            BROKEN,
            "clauses_without_subject doubled_subjects doubled_objects subjects_after_head "
            "objects_before_head",
        ),
    ],
)
def test_defects_are_found(text, defects):
    found = named(TREE_NAMES, tree(parses([written(text)]))[0])
    raised = {name for name, value in found.items() if value and name not in looped([])}
    assert raised == set(defects.split())


def test_a_candidate_that_drops_the_clause_is_told_from_one_that_keeps_it():
    source = parses([written(CLAUSE)] * 2)
    same, dropped = contrast(source, parses([written(CLAUSE), written(FRAGMENT)]))
    assert not same.any()
    found = named(CONTRAST_NAMES, dropped)
    assert found["lost_all_verbs"] == found["lost_all_subjects"] == found["root_tag_distance"] == 1
    assert found["nouns_change"] == pytest.approx(log(2 / 3))
    assert found["objects_gap"] == pytest.approx(log(2))


def test_features_are_the_same_alone_and_in_a_batch():
    def features(sources, candidates):
        source, candidate = parses(sources), parses(candidates)
        return np.hstack([pos(source), tree(source), contrast(source, candidate)])

    sources, candidates = drawn(0), drawn(1)
    alone = [features([s], [c]) for s, c in zip(sources, candidates, strict=True)]
    assert np.array_equal(features(sources, candidates), np.vstack(alone))


@pytest.mark.parametrize("sentences", [0, 3])
def test_empty_input_gives_finite_rows(sentences):
    blank = Parses.blank(sentences)
    matrices = pos(blank), tree(blank), contrast(blank, blank)
    for matrix, names in zip(matrices, [POS_NAMES, TREE_NAMES, CONTRAST_NAMES], strict=True):
        assert (matrix.shape, matrix.dtype) == ((sentences, len(names)), np.float32)
        assert np.isfinite(matrix).all()


def test_names_are_distinct_snake_case():
    names = POS_NAMES + TREE_NAMES + CONTRAST_NAMES
    assert len(set(names)) == len(names)
    assert all(re.fullmatch("[a-z]+(_[a-z]+)+", name) for name in names)


def test_unequal_batches_are_refused():
    with pytest.raises(ValueError, match="1 sources but 2 candidates"):
        contrast(Parses.blank(1), Parses.blank(2))
