"""The parts of `selector-train syntax` that need no torch."""

import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from selector.errors import DataError, SelectorError, UsageError
from selector.text.tokens import Tokenizer
from training.commands import syntax
from training.commands.arguments import make_parser
from training.readers import Wanted
from training.syntax import texts
from training.syntax.retokenise import retokenise
from training.syntax.treebank import Sentence, Word, read_conllu


def conllu(*rows):
    """A row is an ID, a form, a tag, a head and a relation, then + if no space follows."""
    lines = ["# sent_id = 1"]
    for row in rows:
        number, form, tag, head, relation, *tight = row.split()
        notes = "SpaceAfter=No" if tight else "_"
        columns = number, form.replace("~", " "), "_", tag, "_", "_", head, relation, "_", notes
        lines.append("\t".join(columns))
    return "\n".join(lines) + "\n"


@pytest.fixture
def moved(tmp_path):
    def moved(lang, *rows):
        (tmp_path / "a.conllu").write_text(conllu(*rows), encoding="utf-8")
        (sentence,) = read_conllu(tmp_path / "a.conllu")
        words = retokenise(sentence, Tokenizer(lang)).words
        return [f"{w.form} {w.tag} {words[w.head].form} {w.relation}" for w in words]

    return moved


def test_a_contraction_is_cut_where_moses_cuts_it(moved):
    rows = "1-2 Don't _ _ _", "1 Do AUX 3 aux", "2 n't PART 3 advmod", "3 go VERB 0 root"
    assert moved("en", *rows) == ["Don AUX go aux", "'t PART go advmod", "go VERB go root"]


def test_a_hyphenated_word_stands_for_its_head(moved):
    rows = "1 well ADV 3 advmod +", "2 - PUNCT 1 punct +", "3 run VERB 4 amod", "4 labs NOUN 0 root"
    assert moved("en", *rows) == ["well-run VERB labs amod", "labs NOUN labs root"]


def test_a_fused_preposition_stays_whole_and_empty_nodes_are_ignored(moved):
    rows = "1-2 im _ _ _", "1 in ADP 3 case", "2 dem DET 3 det", "2.1 x _ _ _", "3 Kurs NOUN 0 root"
    assert moved("de", *rows) == ["im ADP Kurs case", "Kurs NOUN Kurs root"]


def test_the_pieces_of_a_word_hang_from_the_first(moved):
    assert moved("sv", "1 t~ex ADV 2 advmod", "2 (kemi NOUN 0 root") == [
        "t ADV kemi advmod",
        "ex ADV t fixed",
        "( PUNCT kemi punct",
        "kemi NOUN kemi root",
    ]


@settings(derandomize=True, deadline=None)
@given(st.data(), st.lists(st.text("ab-'.(1", min_size=1, max_size=4), min_size=1, max_size=9))
def test_any_tree_is_still_one_tree_on_moses_tokens(data, forms):
    order = data.draw(st.permutations(range(len(forms))))
    text, words = "", []
    for position, form in enumerate(forms):
        head = data.draw(st.sampled_from(order[: order.index(position)] or [position]))
        words.append(Word(form, "X", head, "dep", "_", (len(text), len(text) + len(form))))
        text += form + data.draw(st.sampled_from(["", " "]))
    tokenizer = Tokenizer("en")
    result = retokenise(Sentence(text, tuple(words)), tokenizer)
    assert result.forms == tokenizer.words(text)
    assert result.depths().count(0) == 1


@pytest.mark.parametrize(
    "content, problem",
    [
        ("Just a sentence.\n", "sentence 1: Invalid line format"),
        ("1\ta\n", "ten columns"),
        (
            conllu("1 a X 0 root") + "\n" + conllu("1 a NN 0 root"),
            "sentence 2: word 1 has the tag 'NN'",
        ),
        (conllu("1 a NOUN 0 dobj"), "relation 'dobj'"),
        (conllu("1 a NOUN _ _"), "head None"),
        (conllu("1 a NOUN 7 obj"), "head 7"),
        (conllu("2 a NOUN 0 root"), "numbered 2"),
        (conllu("1 a NOUN 2 obj", "2 b NOUN 1 obj"), "cycle"),
        ("# only a comment\n", "no sentences"),
        ("\udcff", "UTF-8"),
    ],
)
def test_a_bad_treebank_is_named_with_its_fault(tmp_path, content, problem):
    (tmp_path / "bad.conllu").write_text(content, errors="surrogateescape")
    with pytest.raises(DataError, match=f"bad.conllu.*{problem}"):
        read_conllu(tmp_path / "bad.conllu")


def test_training_data_gives_the_side_in_the_language_without_marks(tmp_path):
    path = tmp_path / "data.tsv"
    path.write_text("source\treference\trbmt\tsmt\nen tenta\tan exam\ta *tenta\tone exam\n")
    wanted = Wanted(("rbmt", "smt"), "sv", "en")
    assert list(texts.from_data([path], "sv", wanted)) == [["en tenta"]]
    assert list(texts.from_data([path], "en", wanted)) == [["an exam", "a tenta", "one exam"]]
    with pytest.raises(UsageError, match="--target-lang de"):
        list(texts.from_data([path], "de", wanted))


def test_empty_repeated_and_overlong_text_is_not_for_stanza(caplog):
    rows = [["Go.", "Go .", ""], [""], ["word " * 200], ["Go.", "Stop"]]
    assert texts.tokenised(rows, "en", 1000, seed=0) == [[("Go", ".")], [("Stop",)]]
    assert "1 segments of more than 128" in caplog.text


def test_too_much_text_is_sampled_in_order(caplog):
    groups = texts.tokenised([[f"row {n}"] for n in range(100)], "en", 20, seed=0)
    numbers = [int(group[0][1]) for group in groups]
    assert numbers == sorted(numbers) != list(range(10))
    assert "10 of 100 rows" in caplog.text


def run(*arguments):
    return syntax.run(make_parser().parse_args(["syntax", *map(str, arguments)]))


def test_the_command_needs_something_to_learn_from():
    with pytest.raises(UsageError, match="--conllu, --text or --data"):
        run("--lang", "de")


@pytest.mark.parametrize("name", ["annotator.onnx", "README.md"])
def test_the_command_overwrites_nothing_unasked(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "models/syntax-sv").mkdir(parents=True)
    (tmp_path / "models/syntax-sv" / name).write_text("ours")
    with pytest.raises(UsageError, match="--force"):
        run("--lang", "sv", "--conllu", "any.conllu")


def test_a_missing_extra_names_its_install_command(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(SelectorError, match=r"pip install '\.\[syntax\]'"):
        run("--lang", "de", "--conllu", "any.conllu", "--output", str(tmp_path))


def test_the_options_load_without_torch():
    script = "import sys, training.commands.syntax; print(*{'torch', 'onnx'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "\n"


def test_the_name_of_a_language_is_refused():
    with pytest.raises(UsageError, match="not a language code"):
        run("--lang", "German", "--conllu", "any.conllu")
