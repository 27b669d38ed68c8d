"""The wheel, away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder

ROOT = Path(__file__).parents[1]


def test_the_wheel_serves_and_holds_every_bundled_model_and_no_other(tmp_path):
    project = tmp_path / "project"
    for name in ("selector", "training", "models"):
        shutil.copytree(
            ROOT / name, project / name, ignore=shutil.ignore_patterns("local", "local.*")
        )
    for name in ("pyproject.toml", "README.md"):
        shutil.copy(ROOT / name, project)
    bundled = {
        f"selector/{path.relative_to(project)}"
        for path in project.glob("models/*/**/*")
        if path.is_file() and {"recipes", "__pycache__"}.isdisjoint(path.parts)
    }
    (project / "models/local").mkdir()
    (project / "models/local/manifest.json").write_text("{}")

    (wheel,) = WheelBuilder(str(project)).build(directory=str(tmp_path), versions=["standard"])
    assert Path(wheel).stat().st_size < 30_000_000
    with zipfile.ZipFile(wheel) as archive:
        assert {name for name in archive.namelist() if "models/" in name} == bundled
        archive.extractall(site := tmp_path / "site")
    script = "import selector as s; print(s.__file__, s.choose('Hej.', 'Hi.', 'Hello.').reason)"
    output = subprocess.check_output(
        [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}
    )
    assert output.decode().split() == [str(site / "selector/__init__.py"), "model"]
