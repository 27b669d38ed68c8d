import pytest

from selector.errors import DataError


def test_objects_may_differ_in_their_keys(write, load):
    text = (
        '{"source": 1.50, "reference": "b", "notes": {"any": []}}\n\n'
        '{"Source": "a", "post_edit": "b", "rbmt": null, "smt": "c",'
        ' "smt_unknowns": ["x", "y"], "propensity": 0.1, "document": 7}\n'
    )
    first, second = load(write("a.jsonl", text))
    assert (first.source, first.candidates, first.post_edit) == ("1.50", {}, False)
    assert second.candidates == {"rbmt": "", "smt": "c"}
    assert (second.unknowns, second.propensity, second.document) == ({"smt": ("x", "y")}, 0.1, "7")
    assert second.where.endswith("line 3")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ('{"source": "a",', "not JSON"),
        ('["a", "b"]', "not a JSON object"),
        ("[" * 200_000, "nested too deeply"),
        ('{"reference": "a"}', "no 'source'"),
        ('{"source": ["a"], "reference": "b"}', "'source' is not text"),
        (r'{"source": "\ud83d", "reference": "b"}', "'source' holds half of a surrogate"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_line_is_refused(write, load, line, message):
    with pytest.raises(DataError, match=f"line 2: {message}"):
        load(write("a.jsonl", '{"source": "a", "reference": "b"}\n' + line))
