import zipfile

import pytest

from selector.errors import DataError
from training.readers.record import Reason

PAIR = ("kurs", "course")
NAMESPACES = (
    'xmlns="urn:oasis:names:tc:xliff:document:1.2" xmlns:mq="MQXliff" '
    'xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0" xmlns:m="http://www.memsource.com/mxlf/2.0"'
    ' xmlns:okp="okapi-framework:xliff-extensions"'
)


def unit(attributes="", state="", inside="", target="course"):
    return (
        f'<trans-unit id="1" {attributes}><source>kurs</source>'
        f"<target {state}>{target}</target>{inside}</trans-unit>"
    )


def alternative(origin, text, attributes="", source=""):
    return f'<alt-trans origin="{origin}" {attributes}>{source}<target>{text}</target></alt-trans>'


def marked(*texts, first=1):
    return " ".join(f'<mrk mtype="seg" mid="{n}">{t}</mrk>' for n, t in enumerate(texts, first))


def segmented(target, inside=""):
    return (
        f'<trans-unit id="1"><source>Ett. Två.</source><seg-source>{marked("Ett.", "Två.")}'
        f"</seg-source><target>{target}</target>{inside}</trans-unit>"
    )


@pytest.fixture
def xliff1(write):
    def xliff1(body, targets=("en-GB",), header=""):
        files = "".join(
            f'<file original="plan.docx" source-language="SV" target-language="{language}">'
            f"<header>{header}</header><body>{body}</body></file>"
            for language in targets
        )
        return write("a.xlf", f'<xliff version="1.2" {NAMESPACES}>{files}</xliff>')

    return xliff1


@pytest.fixture
def xliff2(write):
    return lambda content: write(
        "a.xliff",
        '<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.1" srcLang="sv" '
        'trgLang="en" xmlns:mtc="urn:oasis:names:tc:xliff:matches:2.0">'
        f'<file id="f" original="plan.docx"><unit id="1">{content}</unit></file></xliff>',
    )


@pytest.mark.parametrize(
    ("body", "outcome"),
    [
        (unit(), PAIR),
        (unit(state='state="translated"'), PAIR),
        (unit('approved="yes"', 'state="needs-review-translation"'), PAIR),
        (unit(state='state="final" state-qualifier="mt-suggestion"'), PAIR),
        (unit(state='state="final"', target="kurs"), ("kurs", "kurs")),
        (unit(target="kurs"), Reason.COPIED_SOURCE),
        (unit(target='<x id="1"/>'), Reason.NO_TARGET),
        (unit(state='state="new"'), Reason.UNCONFIRMED),
        (unit(state='state="needs-review-translation"'), Reason.UNCONFIRMED),
        (unit(state='state-qualifier="fuzzy-match"'), Reason.UNCONFIRMED),
        (unit('approved="no"'), Reason.UNCONFIRMED),
        (unit(state='state-qualifier="mt-suggestion"'), Reason.MACHINE_OUTPUT),
        (unit(state='state="translated" state-qualifier="leveraged-mt"'), Reason.MACHINE_OUTPUT),
        (unit(inside=alternative("smt", "course")), Reason.MACHINE_OUTPUT),
        (unit(inside=alternative("memory", "course")), PAIR),
        (unit(state='okp:matchType="MT"'), Reason.MACHINE_OUTPUT),
        (unit(state='okp:matchType="FUZZY"'), Reason.UNCONFIRMED),
        (unit(state='okp:matchType="EXACT"'), PAIR),
        (unit(inside=alternative("Bing", "course", 'okp:matchType="MT"')), Reason.MACHINE_OUTPUT),
        (f'<group translate="no">{unit()}</group>', Reason.NOT_TRANSLATABLE),
        (unit('mq:status="ManuallyConfirmed" translate="no"'), PAIR),
        (unit('mq:status="PartiallyEdited"'), Reason.UNCONFIRMED),
        (unit('mq:status="MachineTranslated"'), Reason.MACHINE_OUTPUT),
        (unit('m:confirmed="1" m:trans-origin="mt"'), PAIR),
        (unit('m:confirmed="0" m:trans-origin="mt"'), Reason.MACHINE_OUTPUT),
    ],
)
def test_only_finished_translations_are_references(xliff1, outcomes, body, outcome):
    assert outcomes(xliff1(body)) == [outcome]


def test_alternatives_from_the_engines_are_candidates(xliff1, load):
    inside = (
        alternative("smt", "other", source="<source>en annan kurs</source>")
        + alternative("smt", "Kurs", 'xml:lang="de"')
        + alternative("SMT", "class")
        + alternative("smt", "second best")
        + alternative("rbmt", "rate", 'alttranstype="accepted"', "<source>kurs</source>")
    )
    (row,) = load(xliff1(unit(state='state="final"', inside=inside)))
    assert row.candidates == {"rbmt": "rate", "smt": "class"}
    assert (row.post_edit, row.edited_from, row.document) == (True, "rbmt", "plan.docx")


def test_output_of_an_unknown_engine_makes_a_post_edit_but_no_candidate(xliff1, load, caplog):
    (row,) = load(xliff1(unit(inside=alternative("Other SMT", "class"))))
    assert (row.candidates, row.post_edit, row.edited_from) == ({}, True, None)
    assert "'Other SMT' is not used as a candidate" in caplog.text


def test_a_memory_match_does_not_make_a_post_edit(xliff1, load):
    assert load(xliff1(unit(inside=alternative("memory", "class"))))[0].post_edit is None


def test_marked_segments_get_their_own_alternatives(xliff1, load):
    inside = alternative("smt", "2.", 'mid="2"') + alternative("rbmt", "1. 2.")
    rows = load(xliff1(segmented(marked("One.", "Two."), inside)))
    assert [(row.source, row.target, row.candidates) for row in rows] == [
        ("Ett.", "One.", {}),
        ("Två.", "Two.", {"smt": "2."}),
    ]


@pytest.mark.parametrize("target", ["One. Two.", marked("One.", "Two.", first=0)])
def test_a_unit_whose_markers_do_not_pair_is_one_segment(xliff1, outcomes, target):
    assert outcomes(xliff1(segmented(target))) == [("Ett. Två.", "One. Two.")]


def test_trados_tells_the_status_and_origin_of_each_segment(xliff1, load):
    changed = '<mrk mtype="x-sdl-deleted">An.</mrk><mrk mtype="x-sdl-added">One.</mrk>'
    definitions = (
        '<sdl:seg-defs><sdl:seg id="1" conf="Translated" origin="interactive">'
        '<sdl:prev-origin origin="nmt" origin-system="RBMT"/></sdl:seg>'
        '<sdl:seg id="2" conf="Draft" origin="mt"/></sdl:seg-defs>'
    )
    edited, draft = load(xliff1(segmented(marked(changed, "Two."), definitions)))
    assert (edited.target, edited.post_edit, edited.edited_from) == ("One.", True, "rbmt")
    assert draft.reason == Reason.MACHINE_OUTPUT


def test_memoq_keeps_the_output_that_was_edited_even_in_its_zip(xliff1, load, tmp_path):
    inserted = (
        '<mq:insertedmatch matchtype="1" source="MT / smt"><source>kurs</source>'
        "<target>class</target></mq:insertedmatch>"
    )
    target = '<mrk mtype="x-mq-tc" mq:tctype="del">class</mrk>course'
    with zipfile.ZipFile(tmp_path / "a.mqxlz", "w") as archive:
        archive.write(
            xliff1(unit('mq:status="Proofread"', inside=inserted, target=target)),
            "document.mqxliff",
        )
    (row,) = load(tmp_path / "a.mqxlz")
    assert (row.target, row.candidates, row.edited_from) == ("course", {"smt": "class"}, "smt")


def test_parts_in_other_languages_are_skipped(xliff1, outcomes):
    assert outcomes(xliff1(unit(), ["de", "en_us"])) == [Reason.OTHER_LANGUAGES, PAIR]


def test_a_file_in_other_languages_is_refused_with_them(xliff1, load):
    with pytest.raises(DataError, match=r"from sv to en\. Its languages: SV to de, SV to fr"):
        load(xliff1(unit(), ["fr", "de"]))


@pytest.mark.parametrize(
    ("attributes", "outcome"),
    [
        ("", PAIR),
        ('state="reviewed" subState="x:mt"', PAIR),
        ('state="initial"', Reason.UNCONFIRMED),
        ('state="translated" subState="x:mt"', Reason.MACHINE_OUTPUT),
    ],
)
def test_version_2_states_tell_what_is_finished(xliff2, outcomes, attributes, outcome):
    text = '<source>kurs</source><target><pc id="1">cour</pc><cp hex="73"/>e<ph id="2"/></target>'
    ignorable = "<ignorable><source>.</source><target>!</target></ignorable>"
    assert outcomes(xliff2(f"<segment {attributes}>{text}</segment>{ignorable}")) == [outcome]


def test_version_2_matches_go_to_the_segment_that_they_translate(xliff2, load):
    matches = "".join(
        f'<mtc:match ref="#s" type="mt" origin="{origin}"><source>{source}</source>'
        f"<target>{target}</target></mtc:match>"
        for origin, source, target in [("SMT", "en kurs", "a class"), ("rbmt", "kurs", "rate")]
    )
    segments = (
        '<segment id="s" state="final"><source>en kurs</source><target>a course</target></segment>'
        "<segment><source>ett prov</source><target>a test</target></segment>"
    )
    first, second = load(xliff2(f"<mtc:matches>{matches}</mtc:matches>{segments}"))
    assert (first.candidates, first.post_edit) == ({"smt": "a class"}, True)
    assert (second.candidates, second.post_edit, second.document) == ({}, None, "plan.docx")


def test_a_file_in_another_variety_is_refused(xliff1, load, outcomes):
    path = xliff1(unit(), ["zh-TW"])
    assert outcomes(path, target_lang="zh-Hant") == outcomes(path, target_lang="zh") == [PAIR]
    with pytest.raises(DataError, match="SV to zh-TW"):
        load(path, target_lang="zh-CN")


def test_phrase_codes_leave_the_text(xliff1, load):
    marks = "".join(
        f'<m:mark id="{n}"><m:content>{content}</m:content></m:mark>'
        for n, content in enumerate(
            ["&lt;w:r>&lt;w:tab/>&lt;/w:r>", "%s", "&lt;img/>", "&lt;a>"], 1
        )
    )
    text = "The {b>tenant&lt;b}{1}pays {2}{3}{j}{4>per m{^>2&lt;^}&lt;4} {0}."
    inside = f"{alternative('smt', text)}<m:tunit-metadata>{marks}</m:tunit-metadata>"
    phrase, other = load(xliff1(unit('m:confirmed="1"', "", inside, text) + unit(target=text)))
    assert phrase.target == phrase.candidates["smt"] == "The tenant pays %s per m2 {0}."
    assert other.target == text.replace("&lt;", "<")


def test_trados_placeholders_are_defined_in_the_header(xliff1, load):
    tags = "".join(
        f'<sdl:tag id="{n}"><sdl:ph>{content}</sdl:ph></sdl:tag>'
        for n, content in enumerate(["&lt;br/>", "{0}", "&lt;nonbreakinghyphen/>", "&lt;img/>"])
    )
    body = unit(target='Send<x id="0"/><x id="1"/> an e<x id="2"/>mail<x id="3"/>.') * 2
    rows = load(xliff1(body, ["en", "en"], f"<sdl:tag-defs>{tags}</sdl:tag-defs>"))
    assert [row.target for row in rows] == ["Send {0} an e-mail."] * 4


def test_version_2_codes_are_defined_by_their_unit_or_match(xliff2, load):
    def data(*texts):
        each = "".join(f'<data id="d{n}">{text}</data>' for n, text in enumerate(texts))
        return f"<originalData>{each}</originalData>"

    text = '<source>a</source><target>Hi<ph dataRef="d0"/><ph dataRef="d1" equiv="x"/></target>'
    match = f'<mtc:match origin="smt">{data("&lt;br/>", "%s")}{text}</mtc:match>'
    own = data("&#10;", "{name}")
    (row,) = load(xliff2(f"<mtc:matches>{match}</mtc:matches>{own}<segment>{text}</segment>"))
    assert (row.target, row.candidates) == ("Hi {name}", {"smt": "Hi %s"})


@pytest.mark.parametrize("variable", ["{{ n }}", "%lld", "%{path}", "%1$s", "${user.name}"])
def test_a_variable_stays_however_the_file_holds_it(xliff1, write, outcomes, variable):
    wanted = [(f"Se {variable}", f"See {variable}")]
    described = f'<source>Se <x id="1" equiv-text="{variable}"/></source>'
    body = f'<trans-unit id="1">{described}<target>See <x id="1"/></target></trans-unit>'
    assert outcomes(xliff1(body)) == wanted
    body = (
        '<trans-unit id="1" m:confirmed="1"><source>Se {1}</source><target>See {1}</target>'
        f'<m:tunit-metadata><m:mark id="1"><m:content>{variable}</m:content></m:mark>'
        "</m:tunit-metadata></trans-unit>"
    )
    assert outcomes(xliff1(body)) == wanted
    second = (
        '<xliff version="2.0" srcLang="sv" trgLang="en"><file><unit id="1"><segment>'
        f'<source>Se <ph id="1" equiv="NAME" disp="{variable}"/></source>'
        '<target>See <ph id="2" copyOf="1"/></target></segment></unit></file></xliff>'
    )
    assert outcomes(write("b.xlf", second)) == wanted


@pytest.mark.parametrize("padding", range(65_130, 65_230, 3))
def test_an_entity_of_html_is_its_character(xliff1, outcomes, padding):
    target = "5&nbsp;&euro; &amp;c <![CDATA[&copy;]]>&eacute;"
    path = xliff1(unit(target=target), header=" " * padding)
    assert outcomes(path) == [("kurs", "5\xa0€ &c &copy;é")]


def test_an_unknown_entity_is_named(xliff1, load):
    with pytest.raises(DataError, match=r"line 3: .*product"):
        load(xliff1("\n\n" + unit(target="&product;")))
