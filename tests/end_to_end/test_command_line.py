import csv
import datetime
import json
import os
import pty
import socket
import subprocess
import zipfile

import openpyxl
import pytest
from harness import BINARY, ENVIRONMENT, NEAR, USER, json_lines, plumber

BOSTON = dict(
    category="room_type",
    subcategory="property_type",
    rating="review_scores_rating",
    rating_count="number_of_reviews",
    last_active="last_review",
    neighborhood="neighbourhood_cleansed",
)


def exported(store):
    return [json.loads(line) for line in store.run("export").stdout.splitlines()]


def test_boston(store, data):
    maps = [f"--map={field}={column}" for field, column in BOSTON.items()]
    assert store.json("import", data / "boston_listings.csv", *maps)["created"] == 4560
    with (data / "boston_listings.csv").open() as file:
        expected = {row["id"]: row["price"].strip("$").replace(",", "") for row in csv.DictReader(file)}
    prices = {provider["id"]: provider["listings"][0]["price"] for provider in exported(store)}
    assert prices == {id: float(price) if price else None for id, price in expected.items()}
    shown = store.run("search", "--near", "42.3472,-71.0802", "--category", "Entire home/apt", "--explain").stdout
    assert "5581575" in shown.splitlines()[1] and "gate" in shown


def test_bogota(store, data):
    report = store.json("import", data / "bogota_ipes.csv", "--set", "category=mercado")
    assert report["created"] == 28 and "Horario" in report["unused_columns"]
    with (data / "bogota_ipes.csv").open(encoding="cp1252") as file:
        names = {row["Nombre"].strip() for row in csv.DictReader(file, delimiter=";")}
    assert {p["name"] for p in exported(store)} == names and not all(name.isascii() for name in names)
    assert exported(store)[0]["lon"] == -74.10441165


def test_medellin(store, data):
    done = store.run("import", data / "medellin_atractivos_turisticos.csv", "--map=category=tipo_atractivo", status=1)
    assert 'Row 2, column "latitud", value "622.229.004"' in done.stderr and "spreadsheet" in done.stderr
    assert exported(store) == []


@pytest.mark.parametrize("day_zero", [datetime.datetime(1899, 12, 30), datetime.datetime(1904, 1, 1)])
def test_a_workbook_with_a_title_typed_cells_and_another_sheet(store, day_zero):
    book = openpyxl.Workbook()
    book.epoch = day_zero
    book.active.append(["Notas"])
    sheet = book.create_sheet("Lista")
    for row in (
        ["Proveedores"],
        [],
        ["ID", "Latitud", "Longitud", "Categoría", "Precio", "Última actividad", "Activo"],
    ):
        sheet.append(row)
    sheet.append([1, 3.451, -76.532, "aseo", "10.000", datetime.datetime(2026, 4, 3, 14, 30), True])
    sheet.append([])
    sheet.append(["007", "3,4", -76.5, "aseo", 45000, datetime.date(2026, 4, 3), False])
    sheet.append(["bad", 3.4, -76.5, "aseo", 45.125])
    book.save(store.folder / "book.xlsx")
    report = store.json("import", "book.xlsx", "--skip-bad")
    assert [(bad["row"], bad["column"]) for bad in report["bad_rows"]] == [(7, "Precio")]
    assert [(p["id"], p["lat"], p["listings"][0]["price"], p["last_active"], p["active"]) for p in exported(store)] == [
        ("007", 3.4, 45000, "2026-04-03T05:00:00Z", False),
        ("1", 3.451, 10000, "2026-04-03T19:30:00Z", True),
    ]


def test_a_later_sheet_keeps_its_first_row(store):
    book = openpyxl.Workbook()
    book.active.append(["Notas"])
    sheet = book.create_sheet("Lista")
    sheet.append(["id", "lat", "lon", "category"])
    sheet.append(["p", 3.4, -76.5, "aseo"])
    book.save(store.folder / "book.xlsx")
    assert store.json("import", "book.xlsx")["created"] == 1


@pytest.mark.parametrize("file", ["out.csv", "out.tsv", "out.xlsx"])
def test_any_text_comes_back_from_an_export(store, file):
    names = ["#REF!", "'#REF!", "#N/A", "a\r\nb", "a\rb\nc", "a\x01b\uffff", "_x000D_", "_x0041\rb", "<&>", '"a" b']
    store.load(plumber(id=f"p{i:02}", name=name) for i, name in enumerate(names))
    store.run("export", file)
    store.run("import", file, "--db", "copy.db")
    assert [provider["name"] for provider in store.documents("export", "--db", "copy.db")] == names


def test_a_workbook_whose_archive_has_backslashes(store):
    store.load([plumber(id="p")])
    store.run("export", "out.xlsx")
    with zipfile.ZipFile(store.folder / "out.xlsx") as clean, zipfile.ZipFile(store.folder / "odd.xlsx", "w") as odd:
        for name in clean.namelist():
            odd.writestr(name.replace("/", "\\"), clean.read(name))
    assert store.json("import", "odd.xlsx")["unchanged"] == 1


def test_a_failed_formula_in_a_workbook_makes_its_row_bad(store):
    book = openpyxl.Workbook()
    for row in ["id", "name", "lat", "lon", "category"], ["p", "#REF!", 3.4, -76.5, "aseo"]:
        book.active.append(row)
    book.save(store.folder / "book.xlsx")
    assert "formula" in store.run("import", "book.xlsx", status=1).stderr


def test_a_far_off_cell_of_a_workbook_costs_no_memory(store):
    def peak_kb(far_cell):
        book = openpyxl.Workbook()
        book.active.append(["id", "lat", "lon", "category"])
        for i in range(5000):
            book.active.append([i, 3.4, -76.5, "aseo"])
        book.active[far_cell] = "x"
        book.save(store.folder / "book.xlsx")
        with store.start("import", "book.xlsx", "--skip-bad", "--json", stdout=subprocess.PIPE) as process:
            assert json.load(process.stdout)["bad_row_count"] == 1
            return os.wait4(process.pid, 0)[2].ru_maxrss

    # The address sanitizer would otherwise keep what is freed.
    store.environment = store.environment | {"ASAN_OPTIONS": "quarantine_size_mb=0"}
    assert peak_kb("BXX1000000") < 1.5 * peak_kb("E5002")


def test_a_formula_stays_text_in_a_workbook(store):
    store.load([plumber(id="p", name="=1+1")])
    store.run("export", "out.xlsx")
    cell = openpyxl.load_workbook(store.folder / "out.xlsx").active["B2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_nothing_is_created_by_a_search_or_a_dry_run(store):
    assert "there is no store at cerca.db" in store.run("search", *NEAR, status=1).stderr
    assert "1 new" in store.run("import", "-", "--dry-run", input=json_lines([plumber(id="p")])).stdout
    assert list(store.folder.iterdir()) == []


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["serch"],
        ["search"],
        ["search", "--near", "3,4,5"],
        ["search", *NEAR, "--limit", "0"],
        ["config"],
        ["search", *NEAR, "--sort", "best"],
        ["import", "x", "--map", "colour=y"],
        ["serve", "--port", "70000"],
    ],
)
def test_wrong_usage_exits_with_2(store, arguments):
    done = store.run(*arguments, status=2)
    assert done.stderr and not done.stdout


def test_a_bad_line_of_a_batch_does_not_stop_the_rest(store):
    store.load([plumber(id="p")])
    lines = json_lines([USER]) + "{oops\n\n" + json_lines([USER | {"catgory": "x"}, USER])
    answers = [
        json.loads(line) for line in store.run("search", "--batch", "-", input=lines, status=1).stdout.splitlines()
    ]
    assert [answer.get("line") for answer in answers] == [None, 2, 4, None]
    assert 'did you mean "category"' in answers[2]["error"] and answers[3]["results"][0]["id"] == "p"


def test_a_batch_answers_each_line_as_it_comes(store):
    store.load([plumber(id="p")])
    pipes = dict(stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, cwd=store.folder, env=ENVIRONMENT)
    with subprocess.Popen([BINARY, "search", "--batch", "-"], **pipes) as process:
        print(json.dumps(USER), file=process.stdin, flush=True)
        assert json.loads(process.stdout.readline())["results"][0]["id"] == "p"


def test_the_progress_bar_is_only_for_a_terminal(store):
    (store.folder / "p.jsonl").write_text(json_lines([plumber(id="p")]))
    assert store.run("import", "p.jsonl").stderr == "Made a new store, cerca.db.\n"
    ours, theirs = pty.openpty()
    subprocess.run([BINARY, "import", "p.jsonl"], cwd=store.folder, env=ENVIRONMENT, stderr=theirs, check=True)
    assert b"Importing [" in os.read(ours, 4096)


def test_searching_in_words_with_filters_and_asking_why(store):
    store.load([plumber(id="a", name="\x1b[31m", tags=["x"]), plumber(id="b", rating=4.9, rating_count=9)])
    done = store.run("search", *NEAR, "plomero", "urgente", "--tags", "x", "--facets")
    assert "Understood: plomería" in done.stderr and "\x1b" not in done.stdout
    page = store.json("search", *NEAR, "--limit", 1)
    assert store.json("search", *NEAR, "--cursor", page["next_cursor"])["results"][0]["id"] == "a"
    assert "first page is reputation" in store.run("why", "a", *NEAR, "--limit", 1).stdout
    assert "destapes" in store.run("suggest", *NEAR, "des").stdout
    assert 'closest names are "plomería"' in store.run("search", *NEAR, "--category", "plomerias").stderr
    assert store.run("price", "--category", "plomeria", "--subcategory", "destapes").stdout.startswith("$45.000\n")


def test_the_configuration_can_be_set_listed_and_restored(store):
    (store.folder / "patch.json").write_text('{"radius_km": 2}', encoding="utf-16")
    store.run("config", "set", "patch.json")
    store.run("config", "set", "-", "--replace", input='{"widen_max_km": 9}')
    assert store.json("config", "get")["radius_km"] == 5.6
    store.run("config", "restore", 1)
    assert store.json("config", "history")["versions"][0]["changes"] == {"radius_km": 2, "widen_max_km": 50}
    assert "3.500" in store.run("priors").stdout


def test_the_demo(store):
    assert "plomería / destapes" in store.run("demo", "--keep", "cerca.db").stdout
    assert store.json("experiment", "show", "model-against-formula")["verdict"] == "model"
    assert "never mixes" in store.run("demo", "--keep", "cerca.db", status=1).stderr


def test_standard_input_may_be_a_socket(store):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        ours.sendall(json_lines([plumber(id="p")]).encode())
        ours.shutdown(socket.SHUT_WR)
        subprocess.run([BINARY, "import", "-"], cwd=store.folder, env=ENVIRONMENT, stdin=theirs, check=True)
    assert exported(store)[0]["id"] == "p"


def test_one_search_indexes_less_and_answers_as_a_batch_does(store):
    store.run("simulate", "--searches", 1500)
    store.run("train", "--promote")
    store.configure({"category": {"related": "blend"}})
    trades = [{"category": "Plomeria", "subcategory": "destapes"}, {"category": "electricidad"}, {"category": "plomer"}]
    requests = [USER | trade | {"at": "2026-12-01T12:00:00Z", "explain": True, "limit": 50} for trade in trades]
    answers = store.run("search", "--batch", "-", input=json_lines(requests)).stdout.splitlines()
    assert '"match":"related"' in "".join(answers) and "model_score" in answers[0] and "closest" in answers[2]
    for trade, answer in zip(trades, answers, strict=True):
        flags = [f"--{name}={value}" for name, value in trade.items()]
        options = ["--at", "2026-12-01T12:00:00Z", "--explain", "--limit", 50]
        assert store.json("search", *NEAR, *flags, *options) == json.loads(answer)
