import base64
import csv
import io
import json
import random
import re
import time
import urllib.request

import pytest
from google_cloud import NOT_FOUND, UNAVAILABLE, Peer, emulator
from harness import USER, Store, eventually, json_lines, plumber

TOPIC = ("--pubsub", "projects/app/topics/log")


def exported(store):
    return sorted(store.run("log", "export", "--format", "jsonl").stdout.splitlines())


def play(server):
    """Returns how many messages that makes."""
    chance = random.Random(3)
    for number in range(300):
        page = server.search(user_id=f"u{number}", lat=3.45 + chance.random() / 50, q="plomería")
        deed = {"search_id": page["search_id"], "provider_id": chance.choice(page["results"])["id"]}
        server.ok("POST", "/v1/events", deed | {"type": chance.choice(["click", "contact", "hire"])})
    server.search(log=False)
    server.search(category="mariachis", min_price=1, tags=["verified"], sort="cheapest")
    first = server.search(user_id="ana", limit=2)
    second = server.search(user_id="ana", limit=2, cursor=first["next_cursor"])
    server.ok("POST", "/v1/events", {"user_id": "ana", "provider_id": second["results"][0]["id"], "type": "hire"})
    for id, result in zip(["corrected", "withdrawn"], first["results"], strict=True):
        rating = {"id": id, "provider_id": result["id"], "stars": 2, "search_id": first["search_id"]}
        for status in 201, 200:
            assert server.call("POST", "/v1/ratings", rating).status == status
            time.sleep(0.002)  # Within one millisecond, a repeat is the same message.
    server.ok("DELETE", "/v1/ratings/withdrawn")
    server.ok("PUT", "/v1/ratings/corrected", {"provider_id": first["results"][0]["id"], "stars": 5})
    return 600 + 3 + 1 + 6


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    """A server's own log, what Google's client received of it, and the answers to some pulls."""
    store = Store(tmp_path_factory.mktemp("publisher"))
    store.load([plumber(id=f"p{n}", lat=3.45 + n / 500, rating=3 + n % 3, rating_count=n + 1) for n in range(12)])
    with emulator("pubsub") as address, Peer("pubsub_client", {"PUBSUB_EMULATOR_HOST": address}) as client:
        client.subscribe("app", "log")
        server = store.serve(*TOPIC, env={"PUBSUB_EMULATOR_HOST": address})
        count = play(server)
        assert server.stop() == 0
        eventually(lambda: len(client.received()) == count)
        pull = urllib.request.Request(
            f"http://{address}/v1/projects/app/subscriptions/kept:pull",
            b'{"maxMessages": 1000}',
            {"Content-Type": "application/json"},
        )
        pulls = ""
        while len(set(re.findall(r'"messageId": "\w+"', pulls))) < count:
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(pull) as answer:
                pulls += answer.read().decode()
        return store, client.received(), pulls


def test_each_message_has_a_type_and_an_id_of_its_own_and_no_place(published):
    _, received, _ = published
    messages = [json.loads(message["data"]) for message in received]
    assert [{"type": m["type"], "id": m["id"]} for m in messages] == [m["attributes"] for m in received]
    assert len({message["id"] for message in messages}) == len(messages)
    assert {message["type"] for message in messages} == {"search", "click", "contact", "hire", "rating"}
    assert not any('"lat"' in message["data"] or str(USER["lon"]) in message["data"] for message in received)


def as_csv(texts):
    out = io.StringIO()
    csv.writer(out).writerows([("message_id", "data", "attributes"), *((1, text, "{}") for text in texts)])
    return out.getvalue()


def pulled(texts):
    data = (base64.urlsafe_b64encode(text.encode()).decode() for text in texts)
    return json.dumps([{"ackId": "x", "message": {"data": item, "messageId": "1"}} for item in data], indent=2) + "\n"


FORMS = {
    "lines": lambda texts: "\n".join(texts),
    "windows": lambda texts: "\ufeff" + "\r\n\r\n".join(texts),
    "pulls appended": lambda texts: pulled(texts[:100]) + pulled([]) + pulled(texts[100:]),
    "pushes": lambda texts: json_lines({"message": {"data": base64.b64encode(t.encode()).decode()}} for t in texts),
    "bigquery text": lambda texts: json_lines({"message_id": "1", "data": text} for text in texts),
    "bigquery json": lambda texts: json.dumps([{"data": json.loads(text)} for text in texts]),
    "bigquery csv": as_csv,
}


@pytest.mark.parametrize("form", FORMS)
def test_messages_are_read_back_shuffled_and_repeated(published, store, form):
    original, received, _ = published
    texts = [message["data"] for message in received]
    repeated = random.Random(1).sample(texts + texts[::3], len(texts) + len(texts[::3]))
    (store.folder / "messages/2026").mkdir(parents=True)
    (store.folder / "messages/2026/part").write_text(FORMS[form](repeated))
    counts = store.json("log", "import", "messages")
    assert counts == {"searches": 303, "events": 301, "ratings": 6, "duplicates": len(texts[::3]), "bad": 0}
    assert exported(store) == exported(original)


def test_a_pull_trains_the_same_model_and_a_second_import_adds_nothing(published, store):
    original, _, pull = published
    store.run("log", "import", "-", input=pull)
    before = original.run("export").stdout
    for target in [store, original]:
        assert target.json("log", "import", "-", input=pull)["duplicates"] == pull.count("ackId")
        target.configure({"learning": {"min_results": 1000}})
        assert target.json("train")["trained"]
        target.run("model", "export", "m.onnx", "--id", 1)
    assert (store.folder / "m.onnx").read_bytes() == (original.folder / "m.onnx").read_bytes()
    assert original.run("export").stdout == before


def test_ratings_come_out_the_same_from_files_in_any_order(published, store):
    original, received, _ = published
    ratings = [m["data"] for m in received if m["attributes"]["type"] == "rating"]
    others = "\n".join(m["data"] for m in received if m["attributes"]["type"] != "rating")
    for text in [*sorted(ratings, key=lambda text: json.loads(text)["time"], reverse=True), others]:
        store.run("log", "import", "-", input=text)
    assert exported(store) == exported(original)


def test_an_import_does_not_bring_back_a_user_who_was_erased(published, store):
    messages = "\n".join(message["data"] for message in published[1])
    store.run("log", "import", "-", input=messages)
    assert '"ana"' in "".join(exported(store))
    store.run("log", "erase", "ana")
    erased = exported(store)
    store.run("log", "import", "-", input=messages)
    assert exported(store) == erased and '"ana"' not in "".join(erased)


def test_a_bad_message_is_named_by_its_line_and_takes_no_other_with_it(published, store):
    first, second = [m["data"] for m in published[1] if m["attributes"]["type"] == "search"][:2]
    for wrong, cause in [
        (first[:200], "not valid JSON"),
        (first[: first.index("[") + 1], "not valid JSON"),
        ("hello", "not valid JSON"),
        ('{"hello": 1}', "type is missing"),
        (first.replace('"features":[', '"features":[1,', 1), "features must hold"),
        (first.replace('"cell":"87', '"cell":"zz'), "cell must be"),
    ]:
        text = f"{first}\n{wrong}\n{second}\n"
        error = store.run("log", "import", "-", input=text, status=1).stderr
        assert "line 2: " in error and cause in error and exported(store) == []
        counts = store.json("log", "import", "-", "--skip-bad", "--db", ":memory:", input=text)
        assert (counts["searches"], counts["bad"]) == (2, 1)


def test_failures_are_retried_and_delay_no_search(store, script):
    store.load([plumber(id="a")])
    script.peer.answerWith([UNAVAILABLE])
    server = store.serve(*TOPIC, env=script.env)
    searches = [server.search()["search_id"] for _ in range(3)]
    eventually(lambda: len(script.messages(UNAVAILABLE)) > 3)
    click = {"search_id": searches[0], "provider_id": "a", "type": "click"}
    for _ in range(3):
        server.ok("POST", "/v1/events", [click] * 1000)
    eventually(lambda: server.metric("cerca_pubsub_waiting") == 3003)
    script.peer.answerWith([UNAVAILABLE, UNAVAILABLE, 0])
    assert server.stop() == 0
    assert [m["id"] for m in script.messages() if m["type"] == "search"] == searches
    assert len(script.messages()) == 3003 and max(len(r["messages"]) for r in script.requests) == 1000


def test_the_queue_is_bounded_and_searches_cost_no_event_its_place(store, script):
    store.load([plumber(id=f"{n:0>250}") for n in range(1000)])
    script.peer.answerWith([UNAVAILABLE])
    server = store.serve(*TOPIC, env=script.env)
    link = server.connect()
    while server.metric("cerca_pubsub_dropped_total") == 0:
        for _ in range(20):
            link.request("GET", "/v1/search?lat=3.4516&lon=-76.532&limit=1000")
            search = json.loads(link.getresponse().read())["search_id"]
    assert 48e6 / 350_000 < server.metric("cerca_pubsub_waiting") < 2 * 48e6 / 350_000
    server.ok("POST", "/v1/events", {"search_id": search, "provider_id": "0" * 250, "type": "hire"})
    script.peer.answerWith([0])
    assert server.stop() == 0
    assert script.peer.count("hire") == 1 and "queue is full" in server.log.read_text()


def test_what_will_never_work_is_counted_and_explained(store, script):
    script.peer.answerWith([NOT_FOUND])
    server = store.serve(*TOPIC, env=script.env)
    server.search()
    eventually(lambda: server.metric("cerca_pubsub_dropped_total") == 1)
    eventually(lambda: "projects/app/topics/log does not exist" in server.log.read_text())
    assert server.stop() == 0 and len(script.messages(NOT_FOUND)) == 1 and len(exported(store)) == 1
