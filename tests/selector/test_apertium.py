"""The recipes of docs/apertium.md, behind the real engine."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(
    not Path("/usr/share/apertium/modes/spa-eng.mode").exists(), reason="needs apertium-eng-spa"
)

# Apertium would join the noun that ends the first line to the adjective that starts the second.
SOURCES = ["Vi una casa", "blanca y grande", "", "El blorgo va a 90 km/h.", "Hola @xavi, usa C#."]


@pytest.fixture
def run(tmp_path, recipe):
    """Runs a recipe, with a shell command as the second engine."""

    def run(heading, smt, sources=SOURCES, model=""):
        (tmp_path / "source.es").write_text("\n".join(sources) + "\n")
        script = f"""
            selector() {{ '{sys.executable}' -m selector "$@"; }}
            smt() {{ {smt}; }}
            {recipe("apertium.md", "Keep the lines apart")}
            {recipe("apertium.md", heading)}
        """
        environment = os.environ | {"SELECTOR_MODEL": str(model)}
        done = subprocess.run(
            ["bash", "-c", script], cwd=tmp_path, env=environment, capture_output=True, timeout=120
        )
        return done.returncode, (tmp_path / "best.en").read_text().splitlines(), done.stderr

    return run


def test_apertiums_lines_stay_apart_and_lose_only_their_marks(run, tmp_path):
    status, lines, _ = run("From a file", "sed 's/.*//'")
    assert status == 0 and len(lines) == len(SOURCES)
    assert lines[0].endswith("house") and lines[1].lower().startswith("white") and not lines[2]
    assert "blorgo" in lines[3] and "km/h" in lines[3] and "*" not in "".join(lines)
    assert "@xavi" in lines[4] and "C#" in lines[4]


def test_a_slow_second_engine_shifts_no_line(run, plain_model):
    sources = [f"La casa {number} es grande. {' ' * 300}" for number in range(500)]
    smt = """cat > held; sleep 1; awk '{ print NR % 2 ? "Home " $3 " is large." : "" }' held"""
    status, lines, _ = run("From a stream", smt, sources, plain_model())
    assert status == 0 and lines[::2] == [f"Home {n} is large." for n in range(0, 500, 2)]
    assert [line.strip() for line in lines[1::2]] == [
        f"The house {number} is big." for number in range(1, 500, 2)
    ]


def test_a_dead_second_engine_is_named(run, plain_model):
    whole = ["I saw one house", "white and large"]
    smt = "printf '{}\\n{}\\nthr'".format(*whole)
    status, lines, err = run("From a stream", smt, model=plain_model())
    assert (status, lines) == (1, whole) and b"line 3: smt.fifo breaks off" in err
