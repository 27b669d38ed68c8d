"""A damaged or foreign folder gives a `ModelError` and reaches nothing outside itself."""

import io
import json
import os
import shutil
from functools import reduce
from operator import getitem

import numpy as np
import pytest
from onnx import TensorProto, load_from_string, numpy_helper

from selector import ModelError, Selector
from selector.model.folder import file_name


@pytest.fixture
def folder(example_model, tmp_path):
    return shutil.copytree(example_model, tmp_path / "model")


@pytest.fixture
def manifest(folder):
    return json.loads((folder / "manifest.json").read_text())


def save(folder, manifest):
    (folder / "manifest.json").write_text(json.dumps(manifest))


def part_with(suffix, manifest):
    return next(part for part in sorted(manifest["files"], reverse=True) if part.endswith(suffix))


def replace_part(folder, manifest, part, content):
    """As a stranger would, with a name that fits the content."""
    manifest["files"][part] = file_name(part, io.BytesIO(content))
    (folder / manifest["files"][part]).write_bytes(content)
    save(folder, manifest)


def refusal(folder):
    with pytest.raises(ModelError) as caught:
        Selector.load(folder)
    return str(caught.value)


def test_a_copy_works_alone_and_through_a_link(folder, tmp_path, selector, rows):
    (tmp_path / "current").symlink_to(folder)
    assert Selector.load(tmp_path / "current").choose(*rows[2]) == selector.choose(*rows[2])


def test_a_missing_model_names_the_file_and_the_fix(tmp_path):
    message = refusal(tmp_path / "none")
    assert "none/manifest.json" in message and "selector-train train" in message


def test_any_cut_off_or_missing_file_is_named(folder, manifest):
    for name in ["manifest.json", *manifest["files"].values()]:
        whole = (folder / name).read_bytes()
        (folder / name).write_bytes(whole[: len(whole) // 2])
        assert name in (message := refusal(folder)) and "copy the model again" in message
        (folder / name).unlink()
        assert name in refusal(folder)
        (folder / name).write_bytes(whole)


def test_a_newer_format_asks_for_an_upgrade(folder):
    save(folder, {"format": 99, "all": "new"})
    assert "manifest.json has format 99" in (message := refusal(folder)) and "upgrade" in message


@pytest.mark.parametrize(
    "text", [b"", b"[]", b"null", b'{"name": "an app"}', b"\xff", b"[" * 9999], ids=range(6)
)
def test_another_programs_manifest_is_refused(tmp_path, text):
    (tmp_path / "manifest.json").write_bytes(text)
    assert "no part of a selector model" in refusal(tmp_path)


def test_a_value_of_the_wrong_type_is_refused_on_loading(folder, manifest):
    for record in (manifest, manifest["network"], manifest["ranker"], manifest["quality"]):
        for name, right in list(record.items()):
            for wrong in ([[None]], float("nan"), 7 if isinstance(right, str) else "text"):
                record[name] = wrong
                save(folder, manifest)
                assert "manifest.json" in refusal(folder), name
            record[name] = right


@pytest.mark.parametrize(
    "change",
    [
        {"engines": ["smt", "smt"], "ranking": ["smt", "smt"]},
        {"engines": ["a\n", "b"], "ranking": ["a\n", "b"]},
        {"engines": ["smt"], "ranking": ["smt"], "win_rates": [1]},
        {"ranking": ["smt", "smt"]},
        {"win_rates": [1]},
        {"unknowns": {"nmt": "lists"}},
        {"unknowns": {"smt": "guesses"}},
        {"measured": {"gain": "much"}},
    ],
    ids=str,
)
def test_a_manifest_that_contradicts_itself_is_refused(pipe, plain_model, change):
    status, out, err = pipe("--info", model=plain_model(**change))
    assert (status, out) == (1, b"") and "manifest.json is damaged" in err


@pytest.mark.parametrize(
    "field", ["families", "network.inputs", "ranker.features", "quality.features"]
)
def test_features_that_this_version_lacks_are_refused(folder, manifest, field):
    reduce(getitem, field.split("."), manifest)[-1] = "telepathy"
    save(folder, manifest)
    assert "retrain" in refusal(folder)


@pytest.mark.parametrize("route", ["relative", "absolute", "link"])
def test_a_part_outside_the_folder_is_refused(folder, manifest, tmp_path, route):
    name = manifest["files"][part := part_with(".onnx", manifest)]
    outside = (folder / name).rename(tmp_path / name)
    if route == "link":
        (folder / name).symlink_to(outside)
    else:
        manifest["files"][part] = f"../{name}" if route == "relative" else str(outside)
        save(folder, manifest)
    assert "the model's folder" in refusal(folder)


@pytest.mark.parametrize("kind", ["link out", "loop", "fifo"])
def test_a_manifest_that_is_not_the_folders_own_file_is_refused(folder, tmp_path, kind):
    path = folder / "manifest.json"
    outside = path.rename(tmp_path / "manifest.json")
    if kind == "fifo":
        os.mkfifo(path)
    else:
        path.symlink_to(outside if kind == "link out" else path)
    assert str(path) in refusal(folder)


@pytest.mark.parametrize("route", ["relative", "absolute", "link"])
def test_a_graph_cannot_take_its_weights_from_outside(folder, manifest, tmp_path, route):
    graphs = {
        part: load_from_string((folder / name).read_bytes())
        for part, name in manifest["files"].items()
        if part.endswith(".onnx")
    }
    part, graph = next(each for each in graphs.items() if each[1].graph.initializer)
    weights, outside = graph.graph.initializer[0], tmp_path / "weights"
    outside.write_bytes(numpy_helper.to_array(weights).tobytes())
    (folder / "link").symlink_to(outside)
    external = TensorProto(name=weights.name, data_type=weights.data_type, dims=weights.dims)
    external.data_location = TensorProto.EXTERNAL
    location = {"relative": "../weights", "absolute": str(outside), "link": "link"}[route]
    external.external_data.add(key="location", value=location)
    weights.CopyFrom(external)
    replace_part(folder, manifest, part, graph.SerializeToString())
    assert "not a usable ONNX graph" in refusal(folder)


def test_pickled_arrays_are_never_unpickled(folder, manifest):
    np.savez(content := io.BytesIO(), keys=np.array([{}]), values=np.zeros((1, 1)))
    replace_part(folder, manifest, part_with(".npz", manifest), content.getvalue())
    assert "allow_pickle" in refusal(folder)


@pytest.mark.parametrize("suffix", [".onnx", ".npz"])
def test_a_part_of_another_kind_is_refused(folder, manifest, suffix):
    replace_part(folder, manifest, part_with(suffix, manifest), b"something else")
    assert "copy the model again" in refusal(folder)
