"""A marketplace's own fields, and the filters, counts and sorts over them."""

import csv
import io
import json
import re

import openpyxl
import pytest
from harness import NEAR, USER, examples, json_lines, plumber

TYPES = {"verified": "boolean", "years": "number", "payments": "keyword", "until": "time", "bio": "text"}
FIELDS = {"fields": {name: {"type": type} for name, type in TYPES.items()}}


def attributes(store):
    return {provider["id"]: provider["attributes"] for provider in store.documents("export")}


def counts(answer, field):
    return {each["value"]: each["providers"] for each in answer["facets"]["fields"][field]}


def payments(store):
    return counts(store.json("search", *NEAR, "--facet", "payments"), "payments")


def test_the_examples_in_the_docs_run(store):
    declare_and_search, list_missing = examples("fields.md", "sh")
    printed = store.shell(declare_and_search)
    assert "ana" in printed and "luis" not in printed and re.search(r"payments +nequi +1", printed)
    store.load([plumber(id="new")])
    server = store.serve()
    listed = json.loads(store.shell(list_missing.replace("8080", str(server.port))))
    assert [provider["id"] for provider in listed["providers"]] == ["new"]
    request, shown = map(json.loads, examples("filters.md", "json"))
    answer = server.ok("POST", "/v1/search", request)
    assert answer.keys() >= shown.keys() and answer["facets"].keys() == shown["facets"].keys()
    assert answer["total"] == 1 and counts(answer, "payments") == {"efectivo": 1, "nequi": 1}


def test_a_value_of_the_wrong_type_is_refused_by_name(store):
    store.configure(FIELDS)
    store.load([plumber(id="a")])
    server = store.serve()
    for name, value in {"verified": "sí", "years": "12", "payments": [1], "until": "03/04/2026", "bio": 5}.items():
        wrong = plumber(id="a", attributes={name: value})
        bulk = json_lines([plumber(id="b"), wrong])
        for request in [
            ("PUT", "/v1/providers/a", wrong),
            ("PATCH", "/v1/providers/a", wrong),
            ("POST", "/v1/providers", bulk),
        ]:
            answer = server.call(*request)
            assert answer.status == 400 and f"attributes.{name}" in answer.body["detail"]
    assert attributes(store) == {"a": {}}


def test_declaring_retyping_and_dropping_change_no_stored_value(store):
    old = {"verified": "sí", "years": "12", "payments": "a, b"}
    store.load([plumber(id="a", attributes=old), plumber(id="b", attributes={"years": "junk"})])
    exported, server = store.run("export").stdout, store.serve()
    assert "1 stored value of years" in server.call("PATCH", "/v1/config", FIELDS).headers["Cerca-Notice"]
    assert server.ids(filter="verified = true AND years = 12 AND payments = b") == ["a"]
    assert server.ids(filter="years NOT EXISTS") == ["b"]
    assert server.ok("PUT", "/v1/providers/b", server.ok("GET", "/v1/providers/b"))["outcome"] == "unchanged"

    assert "Cerca-Notice" not in server.call("PATCH", "/v1/config", {"fields": {"years": {"type": "keyword"}}}).headers
    assert counts(server.search(facets=["years"]), "years") == {"12": 1, "junk": 1}
    server.ok("PATCH", "/v1/config", {"fields": {"years": None}})
    assert server.call("POST", "/v1/search", USER | {"filter": "years EXISTS"}).status == 400
    assert "years" in store.run("config", "history").stdout
    assert "1 stored value of years" in server.call("POST", "/v1/config/versions/1/restore").headers["Cerca-Notice"]
    assert server.ids(filter="years > 5") == ["a"]
    server.ok("POST", "/v1/config/versions/0/restore")
    assert server.ok("GET", "/v1/config")["fields"] == {} and store.run("export").stdout == exported


@pytest.mark.parametrize("file", ["out.jsonl", "out.csv"])
def test_a_keyword_with_a_comma_stays_one_value(store, file):
    store.configure(FIELDS)
    server = store.serve()
    server.ok("PUT", "/v1/providers/a", plumber(attributes={"payments": "a, b"}))
    store.run("export", file)
    assert store.json("import", file)["unchanged"] == 1 and payments(store) == {"a, b": 1}
    server.ok("DELETE", "/v1/providers/a")
    store.run("import", file, "--replace")
    assert payments(store) == {"a, b": 1}


def test_an_export_keeps_older_text_a_list_of_keywords(store):
    store.load([plumber(id="a", attributes={"payments": "a, b"})])
    store.configure(FIELDS)
    store.run("export", "out.jsonl")
    store.serve().ok("DELETE", "/v1/providers/a")
    store.run("import", "out.jsonl", "--replace")
    assert payments(store) == {"a": 1, "b": 1}


def test_another_market_says_which_values_it_reads_differently(store):
    store.load([plumber(id="a", attributes={"years": "1.500"}), plumber(id="b", attributes={"years": 1.5})])
    store.configure(FIELDS)
    answer = store.serve().call("PATCH", "/v1/config", {"market": {"locale": "en-US"}})
    assert answer.headers["Cerca-Notice"] == "1 stored value of years is read differently in this market"


def test_an_unreadable_value_can_be_written_back_as_javascript_would(store):
    store.load([plumber(id="a", attributes={"verified": 2.0, "years": {"a": 1.0, "b": 2}})])
    store.configure(FIELDS)
    store.serve().ok("PUT", "/v1/providers/a", plumber(attributes={"verified": 2, "years": {"b": 2, "a": 1}}))


def test_a_search_key_cannot_tell_who_has_private_attributes(store):
    store.configure({"privacy": {"public_attributes": ["verified"]}})
    store.load([plumber(id="a", attributes={"flagged": True}), plumber(id="b")])
    key = store.key("search")
    first, second = store.serve().search(key=key)["results"]
    assert first | {"id": "b"} == second


def test_an_export_with_an_unreadable_value_goes_back_but_not_into_another_typed_store(store):
    store.load([plumber(id="a", attributes={"years": "junk"})])
    store.configure(FIELDS)
    store.run("export", "out.jsonl")
    assert store.json("import", "out.jsonl")["unchanged"] == 1
    store.run("config", "set", "-", "--db", "new.db", input=json.dumps(FIELDS))
    assert "years" in store.run("import", "out.jsonl", "--db", "new.db", status=1).stderr


def test_text_that_was_read_as_a_list_stays_one_when_it_is_written_back(store):
    store.load([plumber(id="a", attributes={"payments": "a, b"})])
    store.configure(FIELDS)
    server = store.serve()
    server.ok("PUT", "/v1/providers/a", server.ok("GET", "/v1/providers/a") | {"name": "Ana"})
    assert payments(store) == {"a": 1, "b": 1}


def test_a_column_may_feed_both_a_declared_field_and_one_of_cercas(store):
    store.configure({"fields": {"estado": {"type": "keyword"}}})
    store.run("import", "-", input="id,lat,lon,category,Estado\na,3.4,-76.5,aseo,inactivo\n")
    (stored,) = store.documents("export")
    assert not stored["active"] and stored["attributes"] == {"estado": "inactivo"}


@pytest.mark.parametrize("format", ["csv", "xlsx", "jsonl"])
def test_a_declared_column_needs_no_mapping(store, format):
    def load(*rows, status=0):
        header, file = ["id", "category", "Verified", "years", "payments", "until"], store.folder / f"in.{format}"
        if format == "xlsx":
            book = openpyxl.Workbook()
            for row in [header, *rows]:
                book.active.append(row)
            book.save(file)
        elif format == "csv":
            with file.open("w", newline="") as out:
                csv.writer(out).writerows([header, *rows])
        else:
            file.write_text(json_lines(dict(zip(header, row, strict=True)) for row in rows))
        done = store.run("import", file, status=status)
        return done.stdout + done.stderr

    store.configure(FIELDS)
    store.load([plumber(id="a", attributes={"phone": "300", "years": 1})])
    load(["a", "plomería", "sí", 12, "nequi; efectivo", "25/12/2030"], ["a", "pintura", True, None, None, None])
    typed = {"verified": True, "years": 12, "payments": ["nequi", "efectivo"], "until": "2030-12-25T05:00:00Z"}
    assert attributes(store) == {"a": {"phone": "300"} | typed}
    assert 'column "years", value "mucho"' in load(["a", "plomería", "no", "mucho", None, None], status=1)
    disagreeing = [["a", "plomería", "no", 1, None, None], ["a", "pintura", "no", 2, None, None]]
    assert "attributes.years differs" in load(*disagreeing, status=1)
    load(["a", "plomería", False, None, None, None])
    assert attributes(store) == {"a": {"phone": "300", "verified": False}}


def test_query_strings_and_the_command_line_agree(store):
    store.configure(FIELDS)
    store.load(plumber(id=f"p{i}", years=i, verified=i > 0, payments=["nequi", "daviplata"][i % 2]) for i in range(5))
    filter = "verified = true AND payments = NEQUI"
    query = {
        "filter": filter,
        "sort": "years:desc",
        "facets": "payments,years",
        "total": "true",
        "multi_select": "true",
    }
    options = ["--filter", filter, "--sort", "years:desc", "--total"]
    for answer in [
        store.serve().ok("GET", "/v1/search", **USER, **query),
        store.json("search", *NEAR, *options, "--facet", "payments,years", "--multi-select"),
    ]:
        assert [result["id"] for result in answer["results"]] == ["p4", "p2"] and answer["total"] == 2
        assert counts(answer, "payments") == {"nequi": 2, "daviplata": 2}
        assert answer["facets"]["fields"]["years"] == {"min": 2, "max": 4}
    assert store.json("search", *NEAR, *options, "--category", "plomería", "--limit", 1)["total"] == 2
    assert store.json("why", "p1", *NEAR, *options)["failed_term"] == "payments = NEQUI"
    assert "first page is years" in store.run("why", "p2", *NEAR, *options, "--limit", 1).stdout


def test_a_search_key_cannot_tell_a_private_field_from_none(store):
    store.load([plumber(id="a", attributes={"years": 3}, tags=["vip"])])
    key, admin = store.key("search"), store.key("admin")
    server = store.serve()
    probes = [{"filter": "years > 1"}, {"filter": "yeras > 1"}, {"sort": "years:asc"}, {"facets": ["bio"]}]
    before = [server.call("POST", "/v1/search", USER | probe, key=key)[:2] for probe in probes]
    server.ok("PATCH", "/v1/config", FIELDS, key=admin)
    assert [server.call("POST", "/v1/search", USER | probe, key=key)[:2] for probe in probes] == before
    assert server.ids(key=key, filter="tags EXISTS") == [] and server.ids(key=admin, filter="tags EXISTS") == ["a"]


def test_filters_and_sorts_hold_under_a_live_model_and_are_logged(store):
    store.run("simulate", "--searches", 1500)
    store.run("train", "--promote")
    store.configure(FIELDS)
    server = store.serve()
    store.load({"id": line["id"], "years": 0} for line in store.documents("export", "--format", "jsonl"))
    years = {id: i for i, id in enumerate(server.ids(limit=30, log=False))}
    store.load({"id": id, "years": value} for id, value in years.items())
    server.ok("PATCH", "/v1/config", {})  # Acknowledged once searches see the import.
    answer = server.search(filter="years >= 20", total=True, limit=30)
    assert answer["total"] == 10 and sorted(years[result["id"]] for result in answer["results"]) == [*range(20, 30)]
    assert "model_score" in answer["results"][0]
    request = {"filter": "years >= 20", "sort": "years:desc", "limit": 5}
    first = server.search(**request)
    ids = [result["id"] for result in first["results"]] + server.ids(**request, cursor=first["next_cursor"])
    assert [years[id] for id in ids] == [*range(29, 19, -1)]
    assert server.stop() == 0
    logged = store.run("log", "export", "--format", "jsonl").stdout.splitlines()[-1]
    assert '"years >= 20"' in logged and '"years:desc"' in logged
    assert [*csv.DictReader(io.StringIO(store.run("log", "export").stdout))][-1]["sort"] == "years:desc"
