"""Which pieces a masked language model is asked about."""

from dataclasses import replace
from itertools import pairwise

from hypothesis import given
from hypothesis import strategies as st

from selector.pretrained.masking import readings
from selector.pretrained.settings import Settings

ONCE = Settings("model", "masked", [0], [2], mask=3, window=99, packs=True, reads_once=True)
rows = st.lists(st.lists(st.integers(4, 8), max_size=8), min_size=1, max_size=3)


def test_the_piece_that_differs_is_hidden_and_the_next_is_only_asked_about():
    (reading,), _ = readings([[5, 6, 7, 8], [5, 9, 7, 8]], ONCE)
    assert reading.hidden.tolist() == [False, True, False, False]
    assert reading.asked.tolist() == [False, True, True, False]


@given(rows)
def test_each_contested_piece_is_hidden_or_beside_one_that_is_but_never_both(texts):
    for ids, (reading,) in zip(texts, readings(texts, ONCE), strict=True):
        for at, bigram in enumerate(pairwise([None, *ids])):
            is_shared = all(bigram in pairwise([None, *other]) for other in texts)
            is_beside = any(reading.hidden[n] for n in (at - 1, at + 1) if 0 <= n < len(ids))
            assert reading.asked[at] != is_shared
            assert reading.hidden[at] == (not is_shared and not is_beside)


def test_a_model_that_was_stored_by_the_first_release_hides_every_third_piece_in_turn():
    (own,) = readings([[5, 6, 7, 8]], replace(ONCE, reads_once=False))
    assert [each.hidden.nonzero()[0].tolist() for each in own] == [[0, 3], [1], [2]]
    assert all((each.asked == each.hidden).all() for each in own)
