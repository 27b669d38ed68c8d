import itertools
import subprocess
import sys

import pytest

from selector import DataError, ModelError, Selector, SelectorError, UsageError, choose


def test_candidates_go_in_order_or_by_name(selector, rows):
    source, rbmt, smt = rows[2]
    choice = selector.choose(source, rbmt, smt)
    assert choice == selector.choose(source, smt=smt, rbmt=rbmt)
    assert choice == selector.choose(source, rbmt, smt=smt)
    assert [choice] == list(selector.choose_many([{"source": source, "smt": smt, "rbmt": rbmt}]))
    assert (str(choice), choice.reason) == (choice.text, "model")


@pytest.mark.parametrize(
    ("candidates", "named", "message"),
    [
        (["b"], {}, "expected 3 fields"),
        (["b", None], {}, "text for smt"),
        (["b", b"c"], {}, "text for smt"),
        (["b"], {"rbmt": "c"}, "one candidate for each of rbmt, smt"),
        (["b"], {"nmt": "c"}, "nmt by name"),
        (["b", "c"], {"unknowns": {"nmt": []}}, "'nmt'"),
        (["b", "c"], {"unknowns": ["word"]}, "by engine"),
        (["b", "c"], {"unknowns": {"smt": [1]}}, "list of smt's unknown words"),
    ],
)
def test_a_wrong_call_says_what_was_expected(selector, candidates, named, message):
    with pytest.raises(DataError, match=message):
        selector.choose("a", *candidates, **named)


def test_every_error_is_a_selector_error():
    assert all(issubclass(kind, SelectorError) for kind in (DataError, ModelError, UsageError))


def test_choose_many_reads_only_a_little_ahead(plain_model):
    numbers = itertools.count()
    choices = Selector.load(plain_model()).choose_many(("a", "b", str(n)) for n in numbers)
    assert [choice.text for choice in itertools.islice(choices, 1000)] == [*map(str, range(1000))]
    assert next(numbers) <= 1000 + 256


@pytest.mark.parametrize("bad", ["abc", {"a", "b", "c"}, None, ("a", "b"), {"source": "a"}])
def test_choose_many_answers_every_row_before_a_bad_one(selector, rows, bad):
    answered = []
    with pytest.raises(DataError, match=r"^row 6: "):
        answered.extend(selector.choose_many([*rows[:5], bad, rows[5]]))
    assert len(answered) == 5


def test_choose_many_answers_every_row_before_its_input_fails(selector, rows):
    def failing():
        yield from rows[:5]
        raise ConnectionError

    answered = []
    with pytest.raises(ConnectionError):
        answered.extend(selector.choose_many(failing()))
    assert len(answered) == 5


def test_choose_takes_the_named_model_then_the_environments_then_the_bundled(
    plain_model, monkeypatch, general, rows
):
    assert choose(*rows[2]) == general.choose(*rows[2])
    monkeypatch.setenv("SELECTOR_MODEL", str(plain_model(("a", "b"), "other")))
    assert choose(*rows[2]).engine == "b"
    assert choose(*rows[2], model=plain_model(("c", "d"))).engine == "d"


def test_choose_follows_a_retrained_model_and_a_loaded_selector_does_not(plain_model):
    folder = plain_model()
    loaded = Selector.load(folder)
    assert choose("a", "b", "c", model=folder).text == "c"
    plain_model(ranking=["rbmt", "smt"])
    assert choose("a", "b", "c", model=folder).text == "b"
    assert loaded.choose("a", "b", "c").text == "c"


def test_the_general_models_notice_is_logged_once(general, rows, nothing_said, caplog):
    general.choose(*rows[0])
    list(general.choose_many(rows[:5]))
    choose(*rows[0])
    assert [(r.name, "general" in r.message) for r in caplog.records] == [("selector", True)]


@pytest.mark.parametrize(("kind", "fix"), [("lists", "--unknowns smt="), ("marks", "marks on")])
def test_a_model_says_once_that_it_misses_its_evidence(
    plain_model, nothing_said, caplog, kind, fix
):
    selector = Selector.load(plain_model(unknowns={"smt": kind}))
    list(selector.choose_many([("a", "*b", "c")] * 600))
    assert len(caplog.messages) == 1 and fix in caplog.text


def test_a_model_that_gets_its_evidence_is_silent(plain_model, nothing_said, caplog):
    selector = Selector.load(plain_model(unknowns={"rbmt": "marks", "smt": "lists"}))
    for number in range(300):
        selector.choose("a", "*b" if number == 100 else "b", "c", unknowns={"smt": []})
    assert not caplog.messages


GUEST = """
import logging, signal, sys

def state():
    handlers = [signal.getsignal(number) for number in signal.valid_signals()]
    root, own = logging.getLogger(), logging.getLogger("selector")
    return handlers, root.level, root.handlers[:], own.level, own.handlers[:], own.propagate

def refuse_sockets(event, _):
    if event.startswith("socket.") and event != "socket.gethostname":
        sockets.append(event)
        raise OSError(event)

sockets, before = [], state()
sys.addaudithook(refuse_sockets)
import selector
for model in (None, sys.argv[1]):
    selector.choose("Se t.ex. kap. 3/4.", "See e.g. ch. 3/4.", "Look at 3/4.", model=model)
assert state() == before
assert not sockets, sockets
heavy = {"torch", "stanza", "sklearn", "training", "transformers"} & sys.modules.keys()
assert not heavy, heavy
"""


def test_it_leaves_its_host_program_alone(example_model):
    done = subprocess.run([sys.executable, "-c", GUEST, example_model], capture_output=True)
    assert (done.returncode, done.stdout) == (0, b""), done.stderr.decode()
