"""The catalog of messages, held against the source that uses it, the manual and the server."""

import json
import re

from harness import ROOT, USER

CATALOG = json.loads((ROOT / "src/text/messages.json").read_text())
SOURCES = {path: path.read_text() for path in (ROOT / "src").rglob("*") if path.suffix in (".cpp", ".h")}
# A call that takes a code, or chooses between two, and the rest of its statement.
CALL = re.compile(
    r'\b(Error|UsageError|Message|within|refuse|Error error)\(\s*(?:[^;(),"]+(?:\(\)|"\w+")?\s*\? "(\w+)"\s*: )?"(\w+)"'
    r"(?=([^;]*))"
)


def placeholders(text):
    return set(re.findall(r"\{(\w+)(?::q)?\}", text))


def calls():
    for path, source in SOURCES.items():
        for function, other_code, code, rest in CALL.findall(source):
            for each in filter(None, (other_code, code)):
                yield path.name, function, each, set(re.findall(r'\{"(\w+)",', rest))


def test_both_languages_mention_the_same_values():
    for code, entry in CATALOG.items():
        assert placeholders(entry["en"]) == placeholders(entry["es"]), code


def test_each_call_names_a_message_and_gives_its_values():
    found = list(calls())
    assert len(found) > len(CATALOG) / 2
    for file, function, code, given in found:
        assert code in CATALOG, (file, code)
        implied = {"field", "cause"} if function == "within" else {"field"}
        # One list of values may serve several messages.
        is_shared = function == "Message" and not given
        assert is_shared or placeholders(CATALOG[code]["en"]) <= given | implied, (file, code)
        assert "Error" not in function or "kind" in CATALOG[code], (file, code)


def test_each_message_is_used():
    literals = {word for source in SOURCES.values() for word in re.findall(r'"(\w+)"', source)}
    assert set(CATALOG) <= literals


def test_no_error_is_written_outside_the_catalog():
    for path, source in SOURCES.items():
        assert path.name == "error.cpp" or not re.search(r"Error::invalid|Error\(\s*Error::Kind", source), path


def test_the_manual_lists_only_real_codes():
    listed = re.findall(r"`(\w+)`", "".join(re.findall(r"^\| (`[^|]+)", (ROOT / "docs/errors.md").read_text(), re.M)))
    assert listed
    assert set(listed) <= set(CATALOG)


def test_a_problem_has_a_code_and_its_values(server):
    problem = server.call("POST", "/v1/search", USER | {"limit": 5000}).body
    assert (problem["code"], problem["field"]) == ("out_of_range", "limit")
    assert problem["parameters"] == {"least": "1", "most": "1000", "value": "5000"}


def test_one_fault_has_one_code_however_it_is_worded(server):
    assert server.call("GET", "/v1/search", lat="x", lon=1).body["code"] == "not_number"
    assert server.call("POST", "/v1/search", {"lat": "x", "lon": 1}).body["code"] == "not_number"
    for entry in CATALOG.values():
        if "code" in entry:
            assert (
                CATALOG[entry["code"]].keys() == {"kind", "en", "es"}
                and CATALOG[entry["code"]]["kind"] == entry["kind"]
            )


def test_a_longer_sentence_keeps_the_code_of_its_cause(server):
    problem = server.call("POST", "/v1/providers", '\n{"id": "a", "nmae": "Ana"}').body
    assert problem["detail"] == 'line 2: "nmae" is not a field here; did you mean "name"?. Nothing was stored'
    assert (problem["code"], problem["field"]) == ("unknown_field", "nmae")
    assert problem["parameters"] == {"line": "2", "closest": "name"}
