"""Which pieces a masked language model is asked about."""

from dataclasses import replace
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from selector.pretrained.masking import masks
from selector.pretrained.settings import Settings

SETTINGS = Settings("model", "masked", [0], [2], mask=3, window=99, packs=True, contested_only=True)


def places(passes):
    return [hidden.nonzero()[0].tolist() for hidden in passes]


def test_the_piece_that_differs_and_the_next_are_hidden_in_turn():
    own, _ = masks([[5, 6, 7, 8], [5, 9, 7, 8]], SETTINGS)
    assert places(own) == [[2], [1]]


@given(st.lists(st.lists(st.integers(4, 8), max_size=8), min_size=1, max_size=3))
def test_each_contested_piece_is_hidden_once_and_never_with_a_neighbour(texts):
    for ids, own in zip(texts, masks(texts, SETTINGS), strict=True):
        is_contested = [
            any(bigram not in pairwise([None, *other]) for other in texts)
            for bigram in pairwise([None, *ids])
        ]
        assert own.sum(axis=0).tolist() == is_contested
        assert not (own[:, 1:] & own[:, :-1]).any()


def test_a_model_of_the_first_release_still_hides_every_third_piece():
    (own,) = masks([[5, 6, 7, 8]], replace(SETTINGS, contested_only=False))
    assert places(own) == [[0, 3], [1], [2]]
