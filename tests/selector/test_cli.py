import json
import os

import pytest

from selector import __version__

JSONL = ("--input", "jsonl")


def test_the_bundled_model_answers_on_stdout_and_says_once_that_it_is_general(start, tsv, rows):
    process = start()
    out, err = process.communicate(tsv(rows))
    assert process.returncode == 0
    assert all(text in row[1:] for text, row in zip(out.decode().splitlines(), rows, strict=True))
    assert err.count(b"general") == 1 and b"selector-train" in err


def test_the_model_comes_from_the_flag_and_then_from_the_environment(
    start, pipe, plain_model, monkeypatch
):
    monkeypatch.setenv("SELECTOR_MODEL", str(plain_model(("a", "b"), "other")))
    assert start("--output", "tsv").communicate(b"x\ty\tz\n") == (b"b\t0.500\tz\n", b"")
    assert pipe(b"x\ty\tz\n", "--output", "tsv").lines == ["smt\t0.500\tz"]


def test_any_number_of_engines_is_screened_before_the_model(pipe, plain_model):
    data = b"s\tx\ty\tz\ns\tx\ty\t\ns\tx\ty\tx\ns\t\t\tz\n"
    assert pipe(data, model=plain_model(("a", "b", "c"))).lines == ["z", "y", "x", "z"]


def test_no_input_gives_no_output(pipe):
    assert pipe(b"") == pipe(b"", "--header") == pipe(b"", b"", b"") == (0, b"", "")


def test_a_header_names_the_columns_in_any_order_and_case(pipe):
    result = pipe(b"id\tSMT \tSource\trbmt\n7\tc\ta\tb\n", "--header", "--output", "jsonl")
    assert json.loads(result.out) == {
        "id": "7",
        "smt": "c",
        "source": "a",
        "rbmt": "b",
        "text": "c",
        "engine": "smt",
        "confidence": 0.5,
        "reason": "rule:best-engine",
        "faults": [],
        "quality": None,
    }


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"source\trbmt\n", "line 1: expected a header with one 'smt'"),
        (b"source\trbmt\tsmt\tsmt\n", "line 1: expected a header with one 'smt'"),
        (b"source\trbmt\tsmt\tnote\tnote\n", "line 1: JSON has no room for two 'note'"),
        (b"source\trbmt\tsmt\ra\tb\tc\n", "carriage return"),
        (b"source\trbmt\tsmt\tid\na\tb\tc\n", "line 2: expected 4 fields"),
    ],
)
def test_a_header_that_does_not_fit_is_refused(pipe, data, message):
    status, out, err = pipe(data, "--header", "--output", "jsonl")
    assert (status, out) == (1, b"") and message in err


def test_joined_files_may_each_have_a_bom_and_a_header_of_their_own(pipe, tmp_path):
    bom = b"\xef\xbb\xbf"
    parts = [b"source\trbmt\tsmt\na\tb\tc\n", b"", b"SMT\tSource\trbmt\r\nd\tsource\tf\r\n"]
    joined = b"".join(bom + part for part in parts * 2) + b"source\trbmt\tsmt"
    (listed := tmp_path / "unknowns").write_text("x\n" * 4)
    assert pipe(joined, "--header") == (0, b"c\nd\n" * 2, "")
    assert pipe(joined, "--header", f"--unknowns=smt={listed}") == (0, b"c\nd\n" * 2, "")
    assert "line 10: expected 3" in pipe(joined + b"\nbad", "--header").err
    row = bom + b'{"source": "a", "rbmt": "b", "smt": "c"}\n'
    assert pipe(row * 2, *JSONL) == pipe(*[bom + b"c\n" + bom + b"c\n"] * 3) == (0, b"c\nc\n", "")


def test_a_bad_row_gives_an_object_with_its_error_and_id(pipe):
    data = b'{"id": 7, "source": "a"}\n\xff\n{"source": "a", "rbmt": "b", "smt": "c"}\n'
    result = pipe(data, *JSONL, "--output", "jsonl", "--keep-going")
    first, second = result.err.replace("selector: ", "").splitlines()
    *bad, good = map(json.loads, result.lines)
    assert bad == [{"id": 7, "error": first}, {"error": second}]
    assert (result.status, good["text"]) == (1, "c")


def test_json_lines_keep_their_other_fields_even_when_a_name_clashes(pipe):
    row = {"source": "å\nä", "rbmt": "b\nc", "smt": None, "id": [1, {"a": 2}], "text": "mine"}
    row |= {"quality": "high", "faults": 2}
    answer = json.loads(pipe(json.dumps(row).encode(), *JSONL, "--output", "jsonl").out)
    assert answer == row | {
        "input_text": "mine",
        "input_quality": "high",
        "input_faults": 2,
        "text": "b\nc",
        "engine": "rbmt",
        "confidence": 1.0,
        "reason": "rule:empty",
        "faults": [],
        "quality": None,
    }


@pytest.mark.parametrize(
    ("line", "message"),
    [
        (b'{"source": "a", "rbmt": "b"', "one JSON object a line"),
        (b"[" * 100_000, "one JSON object a line"),
        (b'["a", "b", "c"]', "expected a JSON object"),
        (b'{"source": "a", "rbmt": "b"}', "no field 'smt'"),
        (b'{"source": "a", "rbmt": 1, "smt": "c"}', "text for rbmt"),
        (b'{"source": "a", "rbmt": "b", "smt": "c", "smt_unknowns": 3}', "unknown words"),
        (b'{"source": "a\\nb", "rbmt": "b", "smt": "c\\nd"}', "line break"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_json_row_is_named(pipe, line, message):
    status, out, err = pipe(line, *JSONL)
    assert (status, out) == (1, b"") and "line 1: " in err and message in err


def test_unknown_words_reach_the_selector_by_every_route(pipe, tmp_path):
    (listed := tmp_path / "unknowns").write_text("x y \n\n")
    flag, log = f"--unknowns=smt={listed}", tmp_path / "log"
    row = b'{"source": "a", "rbmt": "b", "smt": "c", %s}\n'
    for args in [
        (b"a\tb\tc\n" * 2, flag),
        (b"a\na\n", b"b\nb\n", b"c\nc\n", flag),
        (b"source\trbmt\tsmt\n" + b"a\tb\tc\n" * 2, "--header", flag),
        (b"source\trbmt\tsmt\tsmt_unknowns\na\tb\tc\tx y\na\tb\tc\t\n", "--header"),
        (row % b'"smt_unknowns": "x y"' + row % b'"unknowns": {"smt": []}', *JSONL),
    ]:
        assert pipe(*args, "--log", log).lines == ["c", "c"]
    logged = [json.loads(line)["unknowns"] for line in log.read_text().splitlines()]
    assert logged == [{"smt": ["x", "y"]}, {"smt": []}] * 5


def test_a_file_of_unknown_words_leaves_a_rows_own_for_another_engine(pipe, tmp_path):
    (tmp_path / "unknowns").write_text("x\n")
    row = b'{"source": "a", "rbmt": "b", "smt": "c", "unknowns": {"rbmt": ["y"]}}'
    pipe(row, *JSONL, f"--unknowns=smt={tmp_path}/unknowns", "--log", tmp_path / "log")
    assert json.loads((tmp_path / "log").read_text())["unknowns"] == {"rbmt": ["y"], "smt": ["x"]}


def test_a_file_of_unknown_words_must_be_as_long_as_the_rows(pipe, tmp_path):
    (tmp_path / "unknowns").write_text("x\n")
    status, out, err = pipe(b"a\tb\tc\n" * 2, f"--unknowns=smt={tmp_path}/unknowns")
    assert (status, out) == (1, b"c\n") and "line 2" in err and "unknowns has ended" in err


def test_marks_are_stripped_only_on_request(pipe):
    row = b"en kurs\t\tA  *kurs &amp; \n"
    assert pipe(row).lines == ["A  *kurs &amp; "]
    assert pipe(row, "--strip-marks").lines == ["A  kurs &amp; "]


def test_explaining_adds_weights_and_changes_no_choice(pipe, tsv, rows, example_model):
    data = tsv([("a", "b", "b"), *rows[:10]])
    plain = pipe(data, "--output", "tsv", model=example_model).lines
    explained = pipe(data, "--output", "tsv", "--explain", model=example_model).lines
    assert [line.rpartition("\t")[0] for line in explained] == plain
    assert explained[0].endswith("\trule:equal") and "=" in explained[1].split("\t")[3]

    answers = pipe(data, "--output", "jsonl", "--explain", model=example_model).lines
    sizes = [abs(weight) for weight in json.loads(answers[1])["explanation"].values()]
    assert 1 <= len(sizes) <= 5 and sizes == sorted(sizes, reverse=True)


def test_info_and_version_describe_what_runs(pipe, example_model):
    status, out, _ = pipe("--info", model=example_model)
    assert status == 0
    assert all(fact in out for fact in (b"rbmt, smt", b"sv to en", b"320 references", b"gain"))
    assert b"smt, rbmt" in pipe("--info", "--engines", "smt,rbmt").out
    assert b"none; it takes smt" in pipe("--info").out
    assert pipe("--version") == (0, f"selector {__version__}\n".encode(), "")


@pytest.mark.parametrize(
    "args",
    [
        "--colour",
        "--jobs 0",
        "--engines rbmt,nmt",
        "--prefer smt",
        "--target-lang de",
        "--skip-checks spelling",
        "--explore 1",
        "--explore nan",
        "--output csv",
        "a b",
        "a b c --header",
        "a b c --input jsonl",
        "a - -",
        "a --header --input jsonl",
        "a --unknowns file",
        "a --unknowns nmt=file",
        "a --unknowns smt=one --unknowns smt=two",
    ],
)
def test_bad_usage_exits_with_2(pipe, args):
    status, out, err = pipe(*args.split())
    assert (status, out) == (2, b"") and "error: " in err


def test_an_unreadable_input_or_model_exits_with_1_and_is_named(pipe, tmp_path):
    missing = tmp_path / "missing"
    for result in (pipe(missing), pipe(tmp_path), pipe(b"a\tb\tc\n", model=missing)):
        assert (result.status, result.out) == (1, b"") and str(tmp_path) in result.err


@pytest.mark.skipif(not os.access("/dev/full", os.W_OK), reason="needs /dev/full")
def test_a_full_disk_is_an_error(start, plain_model):
    with open("/dev/full", "wb") as full:  # noqa: PTH123
        process = start("--model", plain_model(), stdout=full)
    _, err = process.communicate(b"a\tb\tc\n")
    assert process.returncode == 1 and err.startswith(b"selector: cannot write the output")
