"""`selector-train syntax` from end to end, with a real stanza that its own trainers make."""

import json
import random
import shlex
from contextlib import chdir

import numpy as np
import pytest
import torch
from stanza.models import tokenizer

from benchmarks.syntax import train_stanza
from selector.errors import DataError, ModelError
from selector.syntax import TAGS, Annotator
from selector.syntax.annotator import FILE
from training.commands import syntax
from training.commands.arguments import make_parser
from training.syntax.accuracy import accuracy
from training.syntax.examples import Examples
from training.syntax.export import export
from training.syntax.fit import fit
from training.syntax.teacher import Teacher
from training.syntax.treebank import read_conllu

NOUNS = ["Studentin", "Lehrerin", "Gruppe", "Aufgabe", "Prüfung", "Arbeit", "Frage", "Antwort"]
VERBS = ["liest", "prüft", "schreibt", "lobt", "kennt"]
ADJECTIVES = ["neue", "kurze", "gute", "schwere"]
TINY = (
    "--hidden_dim 32 --num_layers 1 --deep_biaff_hidden_dim 32 --word_emb_dim 32 --no_char "
    "--tag_emb_dim 16 --dropout 0 --word_dropout 0 --optim adam --lr 0.01 --batch_size 200"
)
TINY_TOKENIZER = (
    "--txt_file zh.txt --label_file zh.labels --dev_txt_file zh.txt --dev_label_file zh.labels "
    "--dev_conll_gold zh.conllu --lang zh-hant --shorthand zh-hant_local --cpu --lr0 0.02 "
    "--save_dir zh-hant/tokenize --save_name local.pt --steps 100 --eval_steps 100 "
    "--max_seqlen 20 --batch_size 8 --dropout 0 --unit_dropout 0 --mwt_json_file mwt.json"
)

torch.set_num_threads(1)


def clauses(count, seed):
    """German clauses of a toy grammar, as lists of (form, tag, head from 1, relation)."""
    draw = random.Random(seed)

    def phrase(start, relation):
        adjectives = draw.sample(ADJECTIVES, draw.randrange(3))
        noun = start + len(adjectives) + 2
        return [
            (draw.choice(["die", "eine"]), "DET", noun, "det"),
            *((adjective, "ADJ", noun, "amod") for adjective in adjectives),
        ], (draw.choice(NOUNS), "NOUN", relation)

    for _ in range(count):
        first, subject = phrase(0, "nsubj")
        verb = len(first) + 2
        second, thing = phrase(verb, "obj")
        yield [
            *first,
            (*subject[:2], verb, subject[2]),
            (draw.choice(VERBS), "VERB", 0, "root"),
            *second,
            (*thing[:2], verb, thing[2]),
            (".", "PUNCT", verb, "punct"),
        ]


def lines(count, seed):
    return [" ".join(word[0] for word in clause[:-1]) + "." for clause in clauses(count, seed)]


def write_treebank(path, sentences):
    with path.open("w", encoding="utf-8") as file:
        for clause in sentences:
            for number, (form, tag, head, relation) in enumerate(clause, 1):
                row = number, form, form, tag, tag, "_", head, relation, "_", "_"
                print(*row, sep="\t", file=file)
            print(file=file)
    return path


def run(*arguments):
    return syntax.run(make_parser().parse_args(["syntax", *map(str, arguments)]))


@pytest.fixture(scope="module")
def treebank(tmp_path_factory):
    return write_treebank(tmp_path_factory.mktemp("ud") / "toy.conllu", clauses(200, 0))


@pytest.fixture(scope="module")
def unseen(tmp_path_factory):
    return read_conllu(
        write_treebank(tmp_path_factory.mktemp("ud") / "test.conllu", clauses(50, 1))
    )


@pytest.fixture(scope="module")
def stanza_dir(tmp_path_factory, treebank):
    folder = tmp_path_factory.mktemp("stanza")
    train_stanza(treebank, folder, "de", 100, TINY.split())
    return folder


def test_stanza_gives_one_analysis_per_token(stanza_dir, unseen):
    taught = Teacher("de", stanza_dir).annotate([sentence.forms for sentence in unseen] * 5)
    assert taught == unseen * 5


def test_an_annotator_learns_from_stanzas_reading_of_plain_text(tmp_path, stanza_dir, unseen):
    (tmp_path / "own.de").write_text("\n\n".join(lines(300, seed=2)), encoding="utf-8")
    report = run(
        *("--lang", "de", "--text", tmp_path / "own.de", "--stanza-dir", stanza_dir),
        *("--epochs", 15, "--output", tmp_path / "out"),
    )
    assert "Agreement with stanza" in report
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["README.md", FILE]
    annotator = Annotator(tmp_path / "out" / FILE)
    assert annotator.lang == "de"
    assert accuracy(annotator, unseen).las > 95
    assert b"Lehrerin" not in (tmp_path / "out" / FILE).read_bytes()


def test_treebanks_and_training_data_teach_together(tmp_path, stanza_dir, treebank):
    rows = zip(lines(30, 3), lines(30, 4), lines(30, 5), strict=True)
    table = ["source\treference\ta\tb", *(f"Text\t{r}\t*xyz {a}\t{b}" for r, a, b in rows)]
    (tmp_path / "data.tsv").write_text("\n".join(table), encoding="utf-8")
    report = run(
        *("--lang", "de", "--conllu", treebank, "--data", tmp_path / "data.tsv"),
        *("--source-lang", "en", "--target-lang", "de", "--engines", "a,b"),
        *("--stanza-dir", stanza_dir, "--epochs", 1, "--output", tmp_path / "out"),
    )
    assert "Accuracy on held-out" in report
    assert "Agreement with stanza" in report
    card = (tmp_path / "out" / "README.md").read_text(encoding="utf-8")
    assert "- 81 sentences" in card
    assert "model-labelled by stanza" in card


def test_the_cards_command_rebuilds_the_same_file(tmp_path, treebank):
    folder = tmp_path / "a folder"
    run("--lang", "de", "--conllu", treebank, "--epochs", 2, "--seed", 7, "--output", folder)
    first = (folder / FILE).read_bytes()
    (folder / FILE).unlink()
    script = (folder / "README.md").read_text(encoding="utf-8").split("```")[1]
    run(*shlex.split(script.replace("\\\n", ""))[3:])
    assert (folder / FILE).read_bytes() == first


def test_the_graph_computes_what_the_network_does(tmp_path, treebank, unseen):
    examples = Examples(read_conllu(treebank), "de")
    network = fit(examples, epochs=8, seed=0)
    export(network, examples.clues, "de", tmp_path / FILE)
    annotator = Annotator(tmp_path / FILE)
    for sentence in unseen:
        forms = [*sentence.forms[:-2], "Übung", "."]
        parses = annotator.annotate([forms])
        rows, heads = torch.tensor(examples.rows(forms))[None], torch.tensor(parses.heads)[None]
        scores = network(rows, heads, torch.ones_like(heads, dtype=torch.bool))
        tags, arcs, relations = (s[0].softmax(-1).numpy(force=True) for s in scores[:3])
        words, attached = np.arange(len(forms)), parses.depths > 0
        assert tags[words, parses.tags] == pytest.approx(parses.tag_confidence, abs=0.05)
        assert arcs[words, parses.heads] == pytest.approx(parses.head_confidence, abs=0.05)
        assert relations[attached, parses.relations[attached]] == pytest.approx(
            parses.relation_confidence[attached], abs=0.05
        )
        assert TAGS[parses.tags[0]] == "DET"


def test_a_language_that_stanza_lacks_is_named(tmp_path, stanza_dir):
    with pytest.raises(ModelError, match=r"'fi'.*--stanza-dir"):
        Teacher("fi", stanza_dir)


def test_too_little_text_is_refused(tmp_path, stanza_dir):
    (tmp_path / "own.de").write_text("\n".join(lines(3, seed=0)), encoding="utf-8")
    with pytest.raises(DataError, match="3 usable sentences"):
        run(
            *("--lang", "de", "--text", tmp_path / "own.de", "--stanza-dir", stanza_dir),
            *("--output", tmp_path / "out"),
        )


def test_test_sentences_are_never_learnt_from(tmp_path, treebank):
    with pytest.raises(DataError, match="--test needs other ones"):
        run("--lang", "de", "--conllu", treebank, "--test", treebank, "--output", tmp_path)


def test_stanza_finds_chinese_words_and_the_annotator_keeps_the_variety(tmp_path):
    rows = [
        [(noun, "NOUN", 2, "nsubj"), (verb, "VERB", 0, "root"), ("。", "PUNCT", 2, "punct")]
        for noun in ["學生", "老師", "圖書館", "朋友", "醫生"]
        for verb in ["休息", "工作", "來", "離開"]
    ]
    treebank = write_treebank(tmp_path / "zh.conllu", rows)
    texts = ["".join(word[0] for word in row) for row in rows]
    (tmp_path / "zh.txt").write_text("\n\n".join(texts), encoding="utf-8")
    # stanza's label for a character: 1 if it ends a word, 2 if it ends the sentence.
    labels = ["".join("1".zfill(len(word[0])) for word in row[:-1]) + "2" for row in rows]
    (tmp_path / "zh.labels").write_text("\n\n".join(labels))
    (tmp_path / "mwt.json").write_text("[]")
    train_stanza(treebank, tmp_path, "zh-hant", 60, TINY.split())
    resources = json.loads((tmp_path / "resources.json").read_text())
    resources["zh-hant"]["tokenize"] = {"local": {}}
    (tmp_path / "resources.json").write_text(json.dumps(resources))
    with chdir(tmp_path):
        tokenizer.main(TINY_TOKENIZER.split())

    (sentence,) = Teacher("zh-TW", tmp_path).annotate([list("圖書館休息。")])
    assert (sentence.text, sentence.forms) == ("圖書館休息。", ["圖書館", "休息", "。"])
    out = tmp_path / "out"
    run(
        *("--lang", "zh-hant", "--text", tmp_path / "zh.txt", "--stanza-dir", tmp_path),
        *("--epochs", 1, "--output", out),
    )
    assert Annotator(out / FILE).lang == "zh-Hant"
