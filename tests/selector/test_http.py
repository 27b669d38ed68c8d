"""The recipe of docs/python.md that serves over HTTP, on a port that the system picks."""

import json
import subprocess
import sys
from http.client import HTTPConnection

import pytest

from selector import Selector


@pytest.fixture
def post(recipe):
    pytest.importorskip("flask")
    script = f"import logging; logging.basicConfig(level=20)\n{recipe('python.md', 'HTTP')}"
    command = [sys.executable, "-c", script, "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = next(line for line in server.stderr if "Serving on" in line).split("//")[1]
            assert address.startswith("127.0.0.1:")
            connection = HTTPConnection(address.strip(), timeout=60)

            def post(rows):
                headers = {"Content-Type": "application/json"}
                connection.request("POST", "/choose", json.dumps(rows), headers)
                response = connection.getresponse()
                return response.status, json.load(response)

            yield post
            connection.close()
        finally:
            server.kill()


def test_it_chooses_as_python_does_and_names_a_bad_row(post, rows):
    named = [{"source": s, "nmt": a, "llm": b, "document": 1} for s, a, b in rows[:20]]
    selector = Selector.load(engines="nmt,llm", source_lang="sv", target_lang="en")
    status, found = post(named)
    assert status == 200
    assert [(each["text"], each["reason"]) for each in found] == [
        (each.text, each.reason) for each in selector.choose_many(named)
    ]
    status, found = post([named[0], {"source": "Hej"}])
    assert status == 400 and found["error"].startswith("row 2: no field 'nmt'")
    assert post(named[0]) == (400, {"error": "expected a list of rows"})
