"""PO catalogues through the pipe. The model takes smt unless a check objects."""

import json
import random
import re
import shutil
import subprocess
import sys

import polib
import pytest

from training.readers import Record, Wanted, read

HEADER = """# Övningar.
msgid ""
msgstr ""
"Language: en\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\\n"

"""
SOURCE, WORSE, GOOD = "Kursen ges här.", "The course gives here.", "The course is given here."


def entry(source, text, before=""):
    return f'{before}msgid "{source}"\nmsgstr "{text}"\n\n'


def plural(*forms):
    lines = "".join(f'msgstr[{at}] "{text}"\n' for at, text in enumerate(forms))
    return f'#, c-format\nmsgid "%d kurs"\nmsgid_plural "%d kurser"\n{lines}\n'


@pytest.fixture
def merge(pipe):
    def run(*bodies, options=(), **more):
        files = ((HEADER + each).encode() if isinstance(each, str) else each for each in bodies)
        return pipe("--input", "po", *files, *options, **more)

    return run


def entries(result):
    assert result.status == 0, result.err
    return polib.pofile(result.out.decode())


def test_only_the_translation_changes_and_a_comment_says_whose_it_is(merge):
    notes = '# Kept.\n#. Heading\n#: a-b.c:1  a.c:2\n#,no-wrap\n#| msgid "Kurs"\nmsgctxt "\\a"\n'
    rest = '#~| msgid "x"\n#~ msgid "Gammal"\n#~ msgstr "Old"\n\n# The end.\n'
    wrapped = '"\n"The course is\u2028"\n" given \\"here\\".'
    out = merge(entry(SOURCE, WORSE, notes) + rest, entry(SOURCE, wrapped, 'msgctxt "\\a"\n')).out
    comment, _, after = out.decode().removeprefix(HEADER).partition("\n")
    assert comment.startswith("# selector: smt [")
    assert after == entry(SOURCE, wrapped, notes) + rest


@pytest.mark.parametrize("seed", range(5))
def test_entries_are_matched_in_any_order_and_none_is_lost(merge, seed):
    chance = random.Random(seed)
    keys = [(context, f"Sal {n}") for context in ("a", "b") for n in range(10)]
    own = {engine: chance.sample(keys, 15) for engine in ("rbmt", "smt")}
    word = {"rbmt": "Hall", "smt": "Room"}
    bodies = (
        "".join(entry(s, f"{word[e]} {s[4:]} {c}", f'msgctxt "{c}"\n') for c, s in own[e])
        for e in own
    )
    found = entries(merge(*bodies, options=["--skip-checks", "unrelated"]))
    assert [(e.msgctxt, e.msgid) for e in found] == list(dict.fromkeys(own["rbmt"] + own["smt"]))
    for each in found:
        engine = "smt" if (each.msgctxt, each.msgid) in own["smt"] else "rbmt"
        assert each.msgstr == f"{word[engine]} {each.msgid[4:]} {each.msgctxt}"
        assert each.tcomment.startswith(f"selector: {engine}")


SOUND = plural("%d class", "%d classes")
C_FORMAT = "#, c-format\n"
DAMAGED = {
    "a form lost its variable": (SOUND, plural("course", "%d courses")),
    "a form is empty": (SOUND, plural("", "%d courses")),
    "a form is missing": (SOUND, plural("%d course")),
    "a form too many": (SOUND, plural("%d course", "%d courses", "%d courses")),
    "a line break": (entry("Klart\\n", "Done\\n"), entry("Klart\\n", "Finished")),
    "a bare percent sign": (
        entry("%s: 5 procent", "%s: 5%%", C_FORMAT),
        entry("%s: 5 procent", "%s: 5%"),
    ),
    "a bare brace": (
        entry("Sal {n}", "Hall {n}", "#, python-brace-format\n"),
        entry("Sal {n}", "Room {n} {"),
    ),
    "the order": (
        entry("%s har %d", "%2$d with %1$s", C_FORMAT),
        entry("%s har %d", "%d with %s"),
    ),
}


@pytest.mark.parametrize("case", DAMAGED)
def test_what_msgfmt_would_refuse_loses_with_all_its_forms(merge, case):
    sound, damaged = DAMAGED[case]
    result = merge(sound, damaged)
    assert result.out.decode().endswith(sound) and b"# selector: rbmt [" in result.out
    if shutil.which("msgfmt"):
        subprocess.run(["msgfmt", "--check", "-o-", "-"], input=result.out, check=True)


@pytest.mark.parametrize("before", ["", "#: a.c:1\n#, c-format\n", '#| msgid "a"\nmsgctxt "b"\n'])
def test_a_fault_in_the_best_output_is_marked_with_its_reason(merge, before):
    bodies = (entry("Sal 12 är full.", f"Room {n} is full.", before) for n in (13, 14))
    (found,) = entries(first := merge(*bodies))
    assert found.fuzzy and found.tcomment == "selector: smt; review: number"
    assert ("c-format" in found.flags) == ("c-format" in before)
    assert merge(first.out, first.out).out.count(b"selector:") == 1


def test_an_engines_fuzzy_entry_stays_fuzzy(merge):
    assert entries(merge(entry(SOURCE, WORSE), entry(SOURCE, GOOD, "#, fuzzy\n")))[0].fuzzy


def test_low_quality_is_marked_on_request(merge, example_model, rows, selector):
    rows = [row for row in rows[:30] if '"' not in "".join(row)]
    bodies = ["".join(entry(row[0], row[at]) for row in rows) for at in (1, 2)]
    named = [dict(zip(("source", "rbmt", "smt"), row, strict=True), document=1) for row in rows]
    choices = list(selector.choose_many(named))
    level = sorted(each.quality for each in choices)[len(rows) // 2]
    found = entries(merge(*bodies, options=["--review-below", level], model=example_model))
    assert [each.msgstr for each in found] == [each.text for each in choices]
    assert [e.fuzzy for e in found] == [c.quality < level or bool(c.faults) for c in choices]
    assert merge(*bodies, options=["--review-below", level]).status == 2


@pytest.mark.parametrize(
    ("encoding", "declared", "newline"),
    [("utf-8-sig", "UTF-8", "\r\n"), ("utf-16", "UTF-8", "\r"), ("latin-1", "ISO-8859-1", "\n")],
)
def test_the_first_files_charset_and_line_ends_are_kept(merge, encoding, declared, newline):
    def saved(text):
        return text.replace("UTF-8", declared).replace("\n", newline)

    usual = merge(entry(SOURCE, WORSE), entry(SOURCE, GOOD)).out.decode()
    first = saved(HEADER + entry(SOURCE, WORSE)).encode(encoding)
    assert merge(first, entry(SOURCE, GOOD)).out == saved(usual).encode(declared)


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('msgid "a"\nmsgstr "b', "line 9: not well-formed PO"),
        ('msgid "a"\n', "line 8: not well-formed PO"),
        ('msgid "a"\n# b\n#: c\nmsgid "b"\nmsgstr "c"\n', "line 8: not well-formed PO"),
        ('msgid "a"\nmsgstr "b"\n<<<<<<< HEAD\n', "line 10: not well-formed PO"),
        (entry("a", "b") * 2, "line 11: .* twice"),
        ((HEADER + entry("å", "b")).encode("latin-1"), "line 1: not UTF-8"),
        (entry("Något annat", "Something else"), "no entry in common"),
    ],
)
def test_a_broken_file_gets_a_message_and_no_output(merge, body, message):
    status, out, err = merge(entry(SOURCE, GOOD), body)
    assert (status, out) == (1, b"") and re.search(f"input-3.*{message}", err)


def test_any_damage_gives_a_catalogue_or_a_message(merge):
    chance, text = random.Random(0), HEADER + SOUND + entry(SOURCE, GOOD, "#: a\n")
    for _ in range(60):
        lines = text.splitlines(keepends=True)
        at = chance.randrange(len(lines))
        lines[at] = chance.choice(["", lines[at][:9], chance.choice(lines), f"#~ {lines[at]}"])
        status, out, err = merge("".join(lines).encode(), text.encode())
        assert (status, bool(out)) == (0, True) or (status == 1 and not out and "line" in err)


def test_the_extension_tells_the_format_and_a_missing_extra_is_named(pipe, tmp_path, monkeypatch):
    (path := tmp_path / "a.PO").write_text(HEADER + entry(SOURCE, GOOD), "utf-8")
    assert entries(pipe(path, path))[0].msgstr == GOOD
    assert "one PO file for each of rbmt, smt" in pipe(path).err
    assert "--output is for rows" in pipe(path, path, "--output", "tsv").err
    for name in ("po_output", "po", "msgfmt"):
        monkeypatch.delitem(sys.modules, f"selector.bilingual.{name}")
        monkeypatch.delattr(f"selector.bilingual.{name}")
    monkeypatch.setitem(sys.modules, "polib", None)
    assert "pip install '.[files]'" in pipe(path, path).err


def test_training_takes_only_what_a_person_changed_or_cleared(merge, tmp_path):
    def body(word):
        texts = {"Sal 1": f"{word} 1", "Sal 2": f"{word} 2", "Sal 3": "Room 33", "Sal 4": "Room 44"}
        return (
            "".join(entry(*pair) for pair in texts.items()) + SOUND + '#~ msgid "a"\n#~ msgstr "b"'
        )

    log, path = tmp_path / "log", tmp_path / "done.po"
    done = entries(merge(body("Hall"), body("Room"), options=["--log", log]))
    logged = [json.loads(line) for line in log.read_bytes().splitlines()]
    assert [each["source"] for each in logged] == ["Sal 1", "Sal 2", "Sal 3", "Sal 4", "%d kurser"]

    def learned():
        done.save(str(path))
        found = read([path], Wanted(("rbmt", "smt"), "sv", "en"))
        return [(r.source, r.target, r.edited_from) for r in found if isinstance(r, Record)]

    assert learned() == []
    done[1].msgstr, done[2].msgstr, done[2].flags, done[3].msgstr = "Hall 2", "Room 3", [], "Room 4"
    done[4].msgstr_plural[1] = "%d courses"
    assert [each[:2] for each in learned()] == [
        ("Sal 2", "Hall 2"),
        ("Sal 3", "Room 3"),
        ("%d kurs", "%d class"),
        ("%d kurser", "%d courses"),
    ]
    assert learned()[0][2] == "smt"
