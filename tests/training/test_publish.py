"""Whatever stops a training, the folder keeps a whole model and the one before it."""

import errno
import io
import os
import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from pathlib import Path

import numpy as np
import pytest

from selector import Selector
from selector.errors import ModelError
from selector.model.folder import load_model
from selector.model.manifest import NAME, read_manifest
from tests.training.made_up import contents, make_rows, save
from training.commands.train import Job, train
from training.deploy.package import to_files
from training.deploy.publish import PREVIOUS, in_place, locked, publish, roll_back
from training.fit.model import Package

SETTINGS = {"source_lang": "sv", "target_lang": "en", "features": ("unknowns",), "sweeps": 2}


@pytest.fixture
def packages(deployed, model):
    """Four models that differ in some of their files, ready to publish in the empty `model`."""
    folder = model.rename(model.with_name("trained"))
    manifest, made = read_manifest(folder / NAME), []
    for number in range(4):
        np.save(seen := io.BytesIO(), np.arange(number, dtype=np.uint64))
        artifacts = {part: folder / name for part, name in manifest.files.items()}
        own = replace(manifest, fingerprint=str(number))
        made.append(to_files(Package(own, artifacts | {"seen.npy": seen.getvalue()})))
    return made


def put(folder, package):
    with locked(folder):
        publish(folder, package, in_place(folder))


def state(folder, packages):
    """Which package is in use, and which a rollback gives; both must load."""
    manifests = [each.manifest for each in packages]
    current = manifests.index(Selector.load(folder).manifest)
    try:
        with locked(folder):
            roll_back(folder)
    except ModelError:
        return current, None
    return current, manifests.index(Selector.load(folder).manifest)


@pytest.fixture
def at_each_step(monkeypatch):
    """Run `action`, calling `interfere` before each step that changes the disk."""

    def at_each_step(action, interfere):
        def preceded(real):
            return lambda *arguments, **named: (interfere(), real(*arguments, **named))[1]

        with monkeypatch.context() as patch:
            for owner, name in (os, "fsync"), (Path, "replace"), (Path, "unlink"):
                patch.setattr(owner, name, preceded(getattr(owner, name)))
            action()

    return at_each_step


@pytest.fixture
def after_kills(at_each_step, model, tmp_path):
    """The folders that a kill at each step of `action` would leave."""

    def after_kills(action):
        copies = []

        def copy():
            copies.append(shutil.copytree(model, tmp_path / f"killed-{len(copies)}"))

        at_each_step(action, copy)
        return [*copies, model]

    return after_kills


@pytest.mark.parametrize(("earlier", "states"), [(1, {(0, None), (1, 0)}), (2, {(1, 0), (2, 1)})])
def test_a_kill_leaves_all_as_before_or_all_as_after(after_kills, model, packages, earlier, states):
    for package in packages[:earlier]:
        put(model, package)
    folders = after_kills(lambda: put(model, packages[earlier]))
    assert {state(folder, packages) for folder in folders} == states


def test_so_does_a_kill_during_a_rollback(after_kills, model, packages):
    put(model, packages[0])
    put(model, packages[1])
    folders = after_kills(lambda: roll_back(model))
    assert {state(folder, packages) for folder in folders} == {(1, 0), (0, 1)}


def test_the_next_training_clears_up_after_a_kill(after_kills, model, packages):
    put(model, packages[0])
    put(model, packages[1])
    for folder in after_kills(lambda: put(model, packages[2])):
        before = in_place(folder)
        put(folder, packages[3])
        wanted = {NAME, PREVIOUS, *before.files.values(), *packages[3].manifest.files.values()}
        assert contents(folder).keys() == wanted


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left"), KeyboardInterrupt()])
def test_a_full_disk_or_ctrl_c_at_any_step_leaves_no_half(
    at_each_step, model, tmp_path, packages, failure
):
    put(model, packages[0])
    put(model, packages[1])
    states, said = set(), set()
    for failing in count():
        folder, steps = shutil.copytree(model, tmp_path / f"try-{failing}"), count()

        def fail(steps=steps, failing=failing):
            if next(steps) == failing:
                raise failure

        try:
            at_each_step(lambda folder=folder: put(folder, packages[2]), fail)
        except (ModelError, KeyboardInterrupt) as error:
            said.add("No space left" in str(error))
        if next(steps) <= failing:
            break
        if in_place(folder) == packages[1].manifest:
            assert contents(folder) == contents(model)
        states.add(state(folder, packages))
    assert states == {(1, 0), (2, 1)}
    assert said == {isinstance(failure, OSError)}


def test_a_reader_that_began_before_a_publication_gets_the_whole_old_model(model, packages):
    put(model, packages[0])
    put(model, packages[1])
    begun = read_manifest(model / NAME)
    put(model, packages[2])
    assert load_model(model, begun).manifest == packages[1].manifest


def test_a_model_that_does_not_run_is_not_published(model, packages):
    put(model, packages[0])
    before, new = contents(model), packages[1]
    with pytest.raises(ModelError):
        put(model, new._replace(manifest=replace(new.manifest, ranking=["smt"])))
    assert contents(model) == before


def test_the_users_own_files_are_left_alone(model, packages):
    put(model, packages[0])
    (model / "notes.draft").write_text("mine")
    put(model, packages[1])
    assert (model / "notes.draft").read_text() == "mine"


def test_a_rollback_mends_a_damaged_manifest_and_refuses_a_damaged_model(model, packages):
    put(model, packages[0])
    put(model, packages[1])
    (model / NAME).write_text("{")
    assert roll_back(model) == Selector.load(model).manifest == packages[0].manifest

    put(model, packages[2])
    (model / packages[0].manifest.files["seen.npy"]).write_bytes(b"cut")
    assert state(model, packages) == (2, None)


@pytest.fixture
def umask():
    before = os.umask(0o022)
    yield os.umask
    os.umask(before)


def modes(folder):
    return {stat.S_IMODE((folder / name).stat().st_mode) for name in contents(folder)}


def test_others_may_not_read_a_first_model(model, packages, umask):
    put(model, packages[0])
    assert (stat.S_IMODE(model.stat().st_mode), modes(model)) == (0o750, {0o640})


@pytest.mark.parametrize(("mask", "mode"), [(0o077, 0o644), (0o022, 0o640), (0o002, 0o600)])
def test_later_models_keep_the_mode_in_place_whatever_the_umask(model, packages, umask, mask, mode):
    put(model, packages[0])
    for path in model.iterdir():
        path.chmod(mode)
    umask(mask)
    put(model, packages[1])
    roll_back(model)
    assert modes(model) == {mode}


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give files away")
def test_later_models_keep_the_owner_and_group_in_place(model, packages):
    put(model, packages[0])
    for path in model.iterdir():
        os.chown(path, 1234, 5678)
    put(model, packages[1])
    found = ((model / name).stat() for name in contents(model))
    assert {(each.st_uid, each.st_gid) for each in found} == {(1234, 5678)}


def test_a_failed_publication_leaves_the_report_and_no_drafts(deployed, train, model, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left")

    def files():
        return {path: path.read_bytes() for path in reports.rglob("*") if path.is_file()}

    reports = model.with_name("model-report")
    before = files()
    (reports / ".draft-killed").mkdir()
    (reports / ".models" / "draft.html").write_text("Of a run that was killed.")
    monkeypatch.setattr(os, "fsync", full)
    assert train(make_rows(85)).status == 1
    assert files() == before
    assert not (reports / ".draft-killed").exists()


def test_of_two_trainings_at_once_the_second_waits_and_finds_nothing_to_do(model, tmp_path):
    job = Job([save(tmp_path / "rows.tsv", make_rows(55))], model)
    with ThreadPoolExecutor(2) as pool:
        outcomes = list(pool.map(train, [job] * 2, [SETTINGS] * 2))
    assert sorted("up to date" in each for each in outcomes) == [False, True]
    assert Selector.load(model).manifest.ranker


def test_a_killed_process_does_not_keep_the_lock(model, packages):
    put(model, packages[0])
    hold = "import sys, filelock; (k := filelock.FileLock(sys.argv[1])).acquire(); print(); input()"
    command = [sys.executable, "-u", "-c", hold, model / ".lock"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        holder.kill()
    put(model, packages[1])
    assert state(model, packages) == (1, 0)
