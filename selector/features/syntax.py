"""Features of tags and dependency trees. They mean the same in every language."""

from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from selector.syntax.parses import RELATIONS, TAGS, Parses

Column = NDArray[np.float64]  # [sentences]
Table = NDArray[np.float64]  # [sentences, kinds]
Mask = NDArray[np.bool_]  # [tokens]

LONG_ARC = 5  # Tokens.
DOUBTFUL = 0.5  # A confidence below this.

# Words and relations that a translation tends to keep, whatever the two languages.
_TAG_GROUPS = {
    "nouns": ("NOUN", "PROPN"),
    "verbs": ("VERB", "AUX"),
    "main_verbs": ("VERB",),
    "adjectives": ("ADJ",),
    "adverbs": ("ADV",),
    "pronouns": ("PRON",),
    "numerals": ("NUM",),
    "punctuation": ("PUNCT",),
}
_RELATION_GROUPS = {
    "subjects": ("nsubj", "csubj"),
    "objects": ("obj", "iobj"),
    "obliques": ("obl",),
    "modifiers": ("amod", "nmod", "compound", "nummod"),
    "clauses": ("acl", "advcl", "ccomp", "csubj", "xcomp"),
    "conjuncts": ("conj",),
    "loose_parts": ("parataxis", "dep", "list", "appos", "orphan"),
}
_CONTENT = ("ADJ", "ADV", "NOUN", "NUM", "PROPN", "VERB")


def pos(parses: Parses) -> NDArray[np.float32]:
    """[sentences, POS_NAMES]: each tag's share of the tokens, and the tagger's confidence."""
    return _matrix(_pos(parses))


def tree(parses: Parses) -> NDArray[np.float32]:
    """[sentences, TREE_NAMES]: relation shares, shape, missing parts, the parser's confidence."""
    return _matrix(_tree(parses))


def contrast(source: Parses, candidate: Parses) -> NDArray[np.float32]:
    """[sentences, CONTRAST_NAMES]: how each candidate's tree differs from its source's.

    A `_distance` runs from 0 for the same counts to 1 for nothing in common. A `_change` is the
    candidate's value less the source's, and a `_gap` is the size of that change.
    """
    if len(source) != len(candidate):
        raise ValueError(f"{len(source)} sources but {len(candidate)} candidates")
    return _matrix(_contrast(source, candidate))


def _pos(p: Parses) -> dict[str, Column]:
    shares = _counts(p, p.tags, len(TAGS)) / np.maximum(p.lengths, 1)[:, None]
    return {
        **{f"{tag.lower()}_tag_share": shares[:, i] for i, tag in enumerate(TAGS)},
        "tag_confidence": _mean(p, p.tag_confidence),
        "lowest_tag_confidence": _lowest(p, p.tag_confidence),
        "repeated_tag_share": _mean(p, _repeats(p)),
    }


def _tree(p: Parses) -> dict[str, Column]:
    shares = _counts(p, p.relations, len(RELATIONS)) / np.maximum(p.lengths, 1)[:, None]
    return {
        **{f"{name}_relation_share": shares[:, i] for i, name in enumerate(RELATIONS)},
        **_outline(p),
        **_defects(p),
        "head_confidence": _mean(p, p.head_confidence),
        "lowest_head_confidence": _lowest(p, p.head_confidence),
        "doubtful_head_share": _mean(p, p.head_confidence < DOUBTFUL),
        "relation_confidence": _mean(p, p.relation_confidence),
        "lowest_relation_confidence": _lowest(p, p.relation_confidence),
    }


def _outline(p: Parses) -> dict[str, Column]:
    """Arcs of punctuation say nothing of word order, so they are left out of its measures."""
    reach = p.heads - np.arange(len(p.heads))  # [tokens]; positive when the head comes later.
    arc = (reach != 0) & ~_related(p, "punct")
    return {
        "tree_depth": _highest(p, p.depths),
        "mean_depth": _mean(p, p.depths),
        "mean_arc_length": _mean(p, abs(reach), arc),
        "longest_arc": _highest(p, abs(reach) * arc),
        "long_arc_share": _mean(p, abs(reach) > LONG_ARC, arc),
        "head_final_share": _mean(p, reach > 0, arc),
        "most_dependents": _highest(p, _dependents(p, arc)),
        "root_position": _sum(p, (reach == 0) * (p.heads - p.offsets[p.sentence]))
        / np.maximum(p.lengths, 1),
    }


def _defects(p: Parses) -> dict[str, Column]:
    root, subject = _related(p, "root"), _related(p, "nsubj", "csubj")
    verb = _tagged(p, "VERB", "AUX")
    predicate = verb | (_dependents(p, _related(p, "cop")) > 0)
    has_subject = _dependents(p, subject | _related(p, "expl")) > 0
    finite = predicate & _related(p, "root", "ccomp", "parataxis")
    before_head = p.heads > np.arange(len(p.heads))
    return {
        "no_verb": 1 - _highest(p, verb),
        "no_subject": 1 - _highest(p, subject),
        "root_is_no_predicate": 1 - _highest(p, root & predicate),
        "root_lacks_subject": 1 - _highest(p, root & has_subject),
        "clauses_without_subject": _sum(p, finite & ~has_subject),
        "doubled_subjects": _sum(p, _dependents(p, subject) > 1),
        "doubled_objects": _sum(p, _dependents(p, _related(p, "obj")) > 1),
        "doubled_determiners": _sum(p, _dependents(p, _related(p, "det")) > 1),
        "subjects_after_head": _sum(p, subject & ~before_head),
        "objects_before_head": _sum(p, _related(p, "obj") & before_head),
    }


def _contrast(source: Parses, candidate: Parses) -> dict[str, Column]:
    before, after = _profiles(source), _profiles(candidate)
    columns = {f"{name}_distance": _distance(before[name], after[name]) for name in before}
    before, after = _sizes(source), _sizes(candidate)
    for name in before:
        columns[f"{name}_change"] = after[name] - before[name]
        columns[f"{name}_gap"] = abs(after[name] - before[name])
    for name in ["verbs", "subjects"]:
        columns[f"lost_all_{name}"] = 1.0 * ((before[name] > 0) & (after[name] == 0))
    for name in ["tag_confidence", "head_confidence", "relation_confidence"]:
        old, new = (_mean(p, getattr(p, name)) for p in (source, candidate))
        columns[f"{name}_change"] = new - old
    return columns


def _profiles(p: Parses) -> dict[str, Table]:
    """Bags of tree parts. Those of content words alone leave out what each grammar adds."""
    content, root = _tagged(p, *_CONTENT), _related(p, "root")
    tags, relations, levels = len(TAGS), len(RELATIONS), 8
    return {
        "tag": _counts(p, p.tags, tags),
        "relation": _counts(p, p.relations, relations),
        "content_relation": _counts(p, p.relations, relations, content),
        "tag_pair": _counts(p, p.tags[p.heads] * tags + p.tags, tags * tags, content & ~root),
        "role": _counts(p, p.relations * tags + p.tags, relations * tags, content),
        "level": _counts(p, np.minimum(p.depths, levels - 1), levels, content),
        "root_tag": _counts(p, p.tags, tags, root),
        "root_frame": _counts(p, p.relations, relations, root[p.heads] & ~_related(p, "punct")),
    }


def _sizes(p: Parses) -> dict[str, Column]:
    """Counts are log(1 + n), so that a change is a ratio and long sentences do not dominate."""
    outline = _outline(p)
    counts = {
        **{name: _sum(p, _tagged(p, *tags)) for name, tags in _TAG_GROUPS.items()},
        **{name: _sum(p, _related(p, *names)) for name, names in _RELATION_GROUPS.items()},
        "content_words": _sum(p, _tagged(p, *_CONTENT)),
        **{name: outline[name] for name in ["tree_depth", "mean_depth", "mean_arc_length"]},
    }
    shares = {name: outline[name] for name in ["head_final_share", "root_position"]}
    return {name: np.log1p(count) for name, count in counts.items()} | shares


def _distance(first: Table, second: Table) -> Column:
    return abs(first - second).sum(axis=1) / np.maximum((first + second).sum(axis=1), 1)


def _tagged(p: Parses, *tags: str) -> Mask:
    return _members(TAGS, tags)[p.tags]


def _related(p: Parses, *relations: str) -> Mask:
    return _members(RELATIONS, relations)[p.relations]


@cache
def _members(labels: tuple[str, ...], chosen: tuple[str, ...]) -> NDArray[np.bool_]:
    return np.array([label in chosen for label in labels])


def _repeats(p: Parses) -> Mask:
    """Tokens with the tag of the token before them."""
    return np.diff(p.sentence * len(TAGS) + p.tags, prepend=-1) == 0


def _dependents(p: Parses, which: Mask) -> NDArray[np.int64]:
    """[tokens]: how many of `which` each token is the head of."""
    return np.bincount(p.heads[which], minlength=len(p.heads))


def _counts(p: Parses, kind: NDArray[np.int64], kinds: int, which: Mask | None = None) -> Table:
    counts = np.bincount(p.sentence * kinds + kind, which, len(p) * kinds)
    return counts.reshape(len(p), kinds).astype(np.float64, copy=False)


# Each of these reduces [tokens] to [sentences], and gives 0 where there are no tokens.


def _sum(p: Parses, values: NDArray[Any]) -> Column:
    return np.bincount(p.sentence, values, len(p)).astype(np.float64, copy=False)


def _mean(p: Parses, values: NDArray[Any], which: Mask | None = None) -> Column:
    if which is None:
        return _sum(p, values) / np.maximum(p.lengths, 1)
    return _sum(p, values * which) / np.maximum(_sum(p, which), 1)


def _highest(p: Parses, values: NDArray[Any]) -> Column:
    highest, filled = np.zeros(len(p)), p.lengths > 0
    highest[filled] = np.maximum.reduceat(values, p.offsets[:-1][filled])
    return highest


def _lowest(p: Parses, values: NDArray[np.float32]) -> Column:
    return -_highest(p, -values)


def _matrix(columns: dict[str, Column]) -> NDArray[np.float32]:
    return np.array(list(columns.values()), np.float32).T


_NOTHING = Parses.blank(0)
POS_NAMES = tuple(_pos(_NOTHING))
TREE_NAMES = tuple(_tree(_NOTHING))
CONTRAST_NAMES = tuple(_contrast(_NOTHING, _NOTHING))
