import pytest

from selector.text.placeholders import is_placeholder


@pytest.mark.parametrize(
    "text",
    ["%s", "%lld", "%1$@", "%(a.b)r", "%[2]d", "%1", "%Ln", "%{path}", "%<n>.2f", "{0}", "${user}",
     "{{ n }}", "{ $user }", "{0:.2f}", "$t(key)", "%name%", ":name", "<%= user %>"],
)  # fmt: skip
def test_each_grammar_is_known(text):
    assert is_placeholder(text)


@pytest.mark.parametrize("text", ["", "%", "<b>", "</span>", "%s and %s", "{two words}", "$5", "a"])
def test_formatting_and_prose_are_no_placeholders(text):
    assert not is_placeholder(text)
