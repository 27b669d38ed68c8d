"""XLIFF files through the pipe. The model takes smt unless a check objects."""

import json
import re

import pytest
from lxml import etree

from training.corpus.assemble import assemble
from training.readers import Record, Wanted, read

SOURCE, WORSE, GOOD = "Kursen ges här.", "The course gives here.", "The course is given here."
WANTED = Wanted(("rbmt", "smt"), "sv", "en")


def version_1(*units):
    return (
        '<?xml version="1.0" encoding="UTF-8"?>\n<!-- Kept. -->'
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:mq="MQXliff" '
        'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" version="1.2">'
        f'<file original="a" source-language="sv" target-language="en"><body>{"".join(units)}'
        "</body></file></xliff>\n"
    ).encode()


def version_2(*units):
    return (
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="sv" '
        'trgLang="en" xmlns:mtc="urn:oasis:names:tc:xliff:matches:2.0">'
        f'<file id="f">{"".join(units)}</file></xliff>'
    ).encode()


def unit(text, source=SOURCE, id=1, own="", state="", rest=""):
    target = "" if text is None else f"<target{state}>{text}</target>"
    return f'<trans-unit id="{id}"{own}><source>{source}</source>{target}{rest}</trans-unit>'


def unit_2(text, state=""):
    texts = f"<source>{SOURCE}</source><target>{text}</target>"
    return f'<unit id="1"><segment{state}>{texts}</segment></unit>'


def match(origin, text, mid=""):
    return f'<alt-trans origin="{origin}"{mid}><target>{text}</target></alt-trans>'


@pytest.fixture
def merge(pipe):
    def run(*files):
        result = pipe("--input", "xliff", *files)
        assert result.status == 0, result.err
        return re.sub(rb" \[[0-9a-f]{8}\]", b"", result.out)

    return run


@pytest.fixture
def references(tmp_path):
    def references(content):
        (path := tmp_path / "done.xlf").write_bytes(content)
        return [(r.target, r.edited_from) for r in read([path], WANTED) if isinstance(r, Record)]

    return references


MACHINE, BY_SMT = ' state-qualifier="mt-suggestion"', "<note>selector: smt</note>"


def test_only_the_target_and_our_marks_change(merge):
    source, rest = 'Kursen <g id="1">ges</g><!-- c --> här.', "<note>Heading</note><?pi x?>"
    good = 'The course <g id="1">is given</g> <![CDATA[here]]>.'
    first = version_1(unit(WORSE, source, state=' state="translated"', rest=rest))
    wanted = version_1(unit(good, source, state=MACHINE, rest=BY_SMT + rest))
    assert merge(first, version_1(unit(good, source))) == wanted
    assert merge(wanted, wanted).count(b"selector:") == 1


def test_units_are_matched_by_id_and_source_and_none_is_lost(merge):
    def units(word, numbers):
        return version_1(*(unit(f"{word} {n}", f"Sal {n}", n) for n in numbers))

    other = units("Room", [4, 3, 2]).replace(b"Sal 3", b"Sal 33")
    root = etree.fromstring(merge(units("Hall", [1, 2, 3]), other))
    assert [each.text for each in root.iter("{*}target")] == [
        "Hall 1",
        "Room 2",
        "Hall 3",
        "Room 4",
    ]


@pytest.mark.parametrize(
    "first",
    [
        version_1(unit(WORSE, own=' approved="yes"')),
        version_1(unit(WORSE, own=' translate="no"')),
        version_1(unit(WORSE, own=' mq:locked="locked"')),
        version_1(unit(WORSE, own=' mq:status="ManuallyConfirmed"')),
        version_1(unit(WORSE, state=' state="signed-off"')),
        version_1(unit(WORSE, state=' state="final"')),
        version_1(unit(WORSE, rest='<sdl:seg-defs><sdl:seg id="1" locked="true"/></sdl:seg-defs>')),
        version_2(unit_2(WORSE, ' state="reviewed"')),
        version_2(unit_2(WORSE, ' state="final"')),
    ],
)
def test_a_final_or_locked_target_is_left_alone(merge, first):
    other = version_1(unit(GOOD)) if b"trans-unit" in first else version_2(unit_2(GOOD))
    canonical = (etree.tostring(etree.fromstring(each)) for each in (merge(first, other), first))
    assert len(set(canonical)) == 1


def test_the_checks_see_the_codes_and_a_fault_is_marked_for_review(merge):
    source, kept = 'Kursen <x id="1"/>ges här.', 'The course <x id="1"/>gives here.'
    assert kept.encode() in merge(version_1(unit(kept, source)), version_1(unit(GOOD, source)))
    marked = merge(version_1(unit(WORSE, source)), version_1(unit(GOOD, source)))
    assert b'state="needs-review-translation"' in marked and b"smt; review: markup" in marked


def test_one_file_may_hold_the_engines_matches_and_a_persons_target_stays(merge):
    rest = match("TM", "Old.") + match("RBMT", WORSE) + match("smt", GOOD)
    own = unit("It is held here.", id=2, state=' state="translated"', rest=rest)
    wanted = version_1(unit(GOOD, state=MACHINE, rest=BY_SMT + rest), own)
    assert merge(version_1(unit(None, rest=rest), own)) == wanted


def test_each_marked_segment_is_chosen_on_its_own(merge):
    def marked(*texts):
        return " ".join(f'<mrk mtype="seg" mid="{n}">{t}</mrk>' for n, t in enumerate(texts))

    rest = f"<seg-source>{marked(SOURCE, 'Sal 2.')}</seg-source>" + match("smt", GOOD, ' mid="0"')
    rest += match("smt", "Room 3.", ' mid="1"') + match("rbmt", "Hall 2.", ' mid="1"')
    out = merge(version_1(unit(None, f"{SOURCE} Sal 2.", rest=rest))).decode()
    assert f"</seg-source><target{MACHINE}>{marked(GOOD, 'Hall 2.')}</target>" in out
    assert "segment 1: smt" in out and "segment 2: rbmt" in out


def test_a_match_of_version_2_refers_to_its_units_data_afterwards(merge):
    def texts(name, target=""):
        data = f'<originalData><data id="{name}">%s</data></originalData>'
        return data, f'<source>Kursen <ph id="1" dataRef="{name}"/> ges här.</source>{target}'

    own = "".join(texts("m", '<target>Course <ph id="1" dataRef="m"/> is here.</target>'))
    data, source = texts("d")
    matches = f'<mtc:matches><mtc:match ref="#s" origin="smt">{own}</mtc:match></mtc:matches>'
    out = merge(version_2(f'<unit id="1">{matches}{data}<segment id="s">{source}</segment></unit>'))
    assert (
        f'<notes>{BY_SMT}</notes>{data}<segment id="s" state="initial" subState="selector:mt">'
        f'{source}<target>Course <ph id="1" dataRef="d"/> is here.</target></segment>'
    ) in out.decode()


@pytest.mark.parametrize(("file", "part"), [(version_1, unit), (version_2, unit_2)])
def test_training_takes_our_output_only_once_a_person_has_changed_it(pipe, references, file, part):
    out = pipe("--input", "xliff", file(part(WORSE)), file(part(GOOD))).out
    saved = out.replace(b"initial", b"translated").replace(
        b"state-q", b'state="translated" state-q'
    )
    assert references(out) == references(saved) == []
    assert references(saved.replace(b"given", b"held")) == [("The course is held here.", "smt")]


def test_an_edited_file_joins_the_log_whatever_its_codes(pipe, tmp_path):
    def file(text):
        code = '<ph id="1">%s</ph><x id="2"/>'
        return version_1(unit(text.replace("course", code), SOURCE.replace("Kursen", code)))

    out = pipe("--input", "xliff", file(WORSE), file(GOOD), "--log", log := tmp_path / "log").out
    assert json.loads(log.read_bytes())["id"] == "1"
    (path := tmp_path / "done.xlf").write_bytes(
        out.replace(b'id="1">', b'id="1" approved="yes">', 1)
    )
    (example,) = assemble([path], WANTED, logs=[log]).examples
    assert example.row.candidates == ("The %s gives here.", "The %s is given here.")


@pytest.mark.parametrize("encoding", ["utf-16", "iso-8859-1"])
def test_the_encoding_and_line_ends_are_kept(pipe, encoding):
    def saved(content):
        text = content.decode().replace("UTF-8", encoding).replace("\n", "\r\n")
        return text.encode(encoding, "xmlcharrefreplace")

    first, other = version_1(unit(WORSE)), version_1(unit(GOOD.replace("here", "“here”")))
    usual = pipe("--input", "xliff", first, other).out
    assert pipe("--input", "xliff", saved(first), other).out == saved(usual)


ENTITY = b'<!DOCTYPE xliff [<!ENTITY e SYSTEM "secret.txt">]>'


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ([version_1(unit(WORSE)), version_1(unit(GOOD))[:-20]], "line 2: not well-formed XML"),
        ([ENTITY + version_2(unit_2("&e;"))] * 2, "declares XML entities"),
        ([version_1(unit(WORSE)), version_2(unit_2(GOOD))], "another XLIFF version"),
        ([version_1(unit(WORSE)), version_1(unit(GOOD, id=2))], "no entry in common"),
        ([version_1(unit(None, rest=match("DeepL", GOOD)))], "origins: 'DeepL'"),
        ([version_1(unit(GOOD)).replace(b'"en"', b'"de"')] * 2, "Its languages: sv to de"),
    ],
)
def test_a_file_that_cannot_be_used_gets_a_message_and_no_output(pipe, files, message):
    status, out, err = pipe("--input", "xliff", *files)
    assert (status, out) == (1, b"") and message in err
