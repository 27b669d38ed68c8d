import pytest

from selector.errors import DataError
from training.readers.record import Reason


def unit(attributes="", properties="", **texts):
    variants = "".join(f'<tuv xml:lang="{k}"><seg>{v}</seg></tuv>' for k, v in texts.items())
    return f"<tu {attributes}>{properties}{variants}</tu>\n"


@pytest.fixture
def tmx(write):
    def tmx(*units, prolog="", encoding="utf-8"):
        text = (
            f'<?xml version="1.0" encoding="{encoding}"?>{prolog}\n'
            f'<tmx version="1.4"><header srclang="en"/><body>\n{"".join(units)}</body></tmx>'
        )
        return write("a.tmx", text.encode(encoding))

    return tmx


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_the_wanted_languages_are_picked_in_any_order_and_spelling(tmx, outcomes, encoding):
    path = tmx(
        unit(EN="year", de="Jahr", sv_se="år"),
        unit(sv="färg", **{"en-US": "color", "en-GB": "colour"}),
        unit(sv="ensam"),
        unit(en="alone", de="allein"),
        '<tu><tuv lang="SV"><seg>ö</seg></tuv><tuv lang="EN"><seg>isle</seg></tuv></tu>',
        encoding=encoding,
    )
    assert outcomes(path, target_lang="en-GB") == [
        ("år", "year"),
        ("färg", "colour"),
        Reason.NO_TARGET,
        Reason.NO_SOURCE,
        ("ö", "isle"),
    ]


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('a <bpt i="1">&lt;b></bpt>bold<ept i="1">&lt;/b></ept> word', "a bold word"),
        ("a <hi>ne<hi>st</hi>ed</hi> word", "a nested word"),
        ("see<ph>&lt;img alt='<sub>a map</sub>'></ph>.", "see."),
        (r"one<ph>&lt;br/></ph>two<ph>\n</ph>three<ph type='lb'/>four", "one two three four"),
        ('a<ph>&lt;mq:ch val="nbsp" /></ph>b<ph>&lt;mq:ch val="&#10;"/></ph>c', "a b c"),
        ('a<ph>&lt;mq:ch val="–" /></ph>b<ph>&amp;deg;</ph><ph>&amp;nbsp;</ph>C', "a–b° C"),
        ('<ph>&lt;mq:rxt displaytext="x" val="{0}" /></ph>!', "{0}!"),
        ('a<ph>&lt;mq:rxt val="&amp;lt;br>"/></ph>b<ph>&lt;mq:rxt val="[i]"/></ph>', "a b"),
        ("<ph>{0}</ph> of <ph>%d</ph>", "{0} of %d"),
        ("\n  wrapped\n  line<!-- note -->s\xa0&amp;<![CDATA[ <]]> ", "wrapped lines\xa0& <"),
        ("<hi>" * 1500 + "deep" + "</hi>" * 1500, "deep"),
    ],
    ids=lambda value: value[:20],
)
def test_inline_tags_keep_their_text_and_lose_their_codes(tmx, outcomes, markup, text):
    assert outcomes(tmx(unit(sv="a", en=markup))) == [("a", text)]


def test_machine_output_counts_only_once_a_person_has_changed_it(tmx, load):
    plain, raw, edited, draft = load(
        tmx(
            unit(sv="a", en="b"),
            unit('creationid="MT!"', sv="a", en="b"),
            unit('creationid="MT!" changeid="editor"', sv="a", en="b"),
            unit(properties='<prop type="x-ConfirmationLevel">Draft</prop>', sv="a", en="b"),
        )
    )
    assert (plain.post_edit, edited.post_edit, edited.edited_from) == (None, True, None)
    assert (raw.reason, draft.reason) == (Reason.MACHINE_OUTPUT, Reason.UNCONFIRMED)


def test_a_missing_language_is_refused_with_those_that_the_file_has(tmx, load):
    with pytest.raises(DataError, match=r"no text in sv\. Its languages: de, en, fr"):
        load(tmx(unit(en="a", fr="b"), unit(en="a", de="b")))


def test_the_languages_must_be_named(tmx, load):
    with pytest.raises(DataError, match="--source-lang"):
        load(tmx(unit(sv="a", en="b")), source_lang=None)


def test_entities_are_never_expanded(tmx, load):
    with pytest.raises(DataError, match="declares XML entities"):
        load(tmx(unit(sv="a", en="&e;"), prolog='<!DOCTYPE tmx [<!ENTITY e "text">]>'))


def test_a_dtd_is_never_loaded(tmx, write, load, outcomes):
    dtd = write("tmx14.dtd", '<!ENTITY e "text">')
    prolog = f'<!DOCTYPE tmx SYSTEM "{dtd}">'
    assert outcomes(tmx(unit(sv="a", en="b"), prolog=prolog)) == [("a", "b")]
    with pytest.raises(DataError, match=r"line 3: .*(entity &e;|Entity 'e')"):
        load(tmx(unit(sv="a", en="&e;"), prolog=prolog))


def test_broken_xml_is_refused_with_the_line(tmx, load):
    with pytest.raises(DataError, match="line 4: not well-formed XML"):
        load(tmx(unit(sv="a", en="b"), unit(sv="a", en="R & D")))


def test_another_format_under_the_name_is_refused(write, load):
    with pytest.raises(DataError, match="not TMX, since its root element is <xliff>"):
        load(write("a.tmx", "<xliff/>"))


@pytest.mark.parametrize(
    ("wanted", "own", "sibling"),
    [
        ("pt-BR", "pt_br", "pt-PT"),
        ("zh-Hant", "zh-TW", "zh-CN"),
        ("sr-Latn", "sr-Latn-RS", "sr-Cyrl"),
    ],
)
def test_another_variety_is_not_read(tmx, load, outcomes, caplog, wanted, own, sibling):
    path = tmx(unit(sv="a", **{sibling: "no", own: "yes"}), unit(sv="b", **{sibling: "no"}))
    assert outcomes(path, target_lang=wanted) == [("a", "yes"), Reason.NO_TARGET]
    assert not caplog.text
    with pytest.raises(DataError, match=f"no text in {wanted}.*{sibling}"):
        load(tmx(unit(sv="b", **{sibling: "no"})), target_lang=wanted)


def test_a_bare_language_takes_every_variety_and_says_so(tmx, outcomes, caplog):
    path = tmx(unit(sv="a", pt_PT="b"), unit(sv="c", pt_BR="d"))
    assert outcomes(path, target_lang="pt") == [("a", "b"), ("c", "d")]
    assert "read both pt_BR and pt_PT" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16be", "iso-8859-1", "shift_jis"])
@pytest.mark.parametrize("control", ["\x0b", "\0", "&#x1E;", "&#2;", "&#x0000;", "&#xFFFE;"])
def test_a_control_character_is_a_space_with_a_warning(tmx, outcomes, caplog, encoding, control):
    word = "表" if encoding == "shift_jis" else "år"
    path = tmx(unit(sv=word, en="&#9;&#x41;"), unit(sv="a", en=f"b{control}c"), encoding=encoding)
    assert outcomes(path) == [(word, "A"), ("a", "b c")]
    assert len(caplog.messages) == 1 and "first at line 4" in caplog.text


def test_control_characters_are_found_across_blocks(tmx, outcomes):
    assert outcomes(tmx(unit(sv="a", en="b&#x1F;" * 70_000))) == [("a", " ".join("b" * 70_000))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("cut", [1, 14, 40])
def test_a_truncated_file_is_refused(tmx, load, encoding, cut):
    path = tmx(unit(sv="a", en="b\x01"), unit(sv="a", en="b"), encoding=encoding)
    path.write_bytes(path.read_bytes()[:-cut])
    with pytest.raises(DataError, match="Export it again"):
        load(path)
