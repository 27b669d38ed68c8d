from dataclasses import replace

import pytest

from training.readers import Wanted, read


@pytest.fixture
def write(tmp_path):
    """Write text or bytes under a name, and return the path."""

    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def load():
    """Read a path for rbmt and smt from Swedish to English, unless told otherwise."""

    def load(path, **changes):
        return list(read([path], replace(Wanted(("rbmt", "smt"), "sv", "en"), **changes)))

    return load


@pytest.fixture
def outcomes(load):
    """Read a path into (source, target) for each record and the reason for each skip."""

    def outcomes(path, **changes):
        return [
            getattr(each, "reason", None) or (each.source, each.target)
            for each in load(path, **changes)
        ]

    return outcomes
