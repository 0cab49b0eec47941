"""Against Google's emulator, with documents written by Google's client."""

import contextlib
import socket
import threading
import uuid

import pytest
from google_cloud import Peer, emulator, wait_until_ready
from harness import USER, eventually, json_lines, plumber

WEIGHTS = "config/ScoringWeights"
POINT = {"$point": [USER["lat"], USER["lon"]]}


class Project:
    def __init__(self, store, address, client):
        self.store, self.client, self.id = store, client, "app-" + uuid.uuid4().hex[:8]
        self.env = {"FIRESTORE_EMULATOR_HOST": address}
        self.write = client.write
        client.use(self.id)

    def serve(self, *arguments, env=None):
        return wait_until_ready(self.store.serve("--firestore", self.id, *arguments, env=env or self.env))

    def dry_run(self, *arguments):
        return self.store.json("firestore", "dry-run", self.id, *arguments, env=self.env)


@pytest.fixture(scope="module")
def backend():
    with emulator("firestore") as address, Peer("firestore_client", {"FIRESTORE_EMULATOR_HOST": address}) as client:
        yield address, client


@pytest.fixture
def project(store, backend):
    return Project(store, *backend)


def provider(server, id):
    return server.call("GET", f"/v1/providers/{id}").body


def bad(server):
    return {document["name"]: document["cause"] for document in server.ok("GET", "/v1/firestore")["bad_documents"]}


def half_life(server):
    return server.ok("GET", "/v1/config")["activity"]["half_life_hours"]


def test_documents_are_created_changed_and_deleted_and_a_restart_catches_up(project, store):
    store.load([plumber(id="local")])
    project.write({f"providers/{id}": plumber(phone="3001234567") for id in "abc"})
    server = project.serve()
    assert sorted(server.ids()) == ["a", "b", "c", "local"]
    project.write({"providers/d": {"location": POINT, "category": "plomería", "rating": 4, "rating_count": 200}})
    eventually(lambda: server.ids()[0] == "d")
    project.write({"providers/a": plumber(name="Ana", rating=4.5, rating_count=2), "providers/b": None})
    eventually(lambda: "b" not in server.ids())
    assert (provider(server, "a")["name"], provider(server, "a")["rating"]) == ("Ana", 4.5)
    assert server.stop() == 0
    assert not any(b"3001234567" in file.read_bytes() for file in store.folder.iterdir())

    project.write({"providers/c": None, "providers/e": plumber()})
    assert sorted(project.serve().ids()) == ["a", "d", "e", "local"]


class Relay:
    """Passes connections on, until it is cut."""

    def __init__(self, address):
        self.target, self.links, self.is_open = ("127.0.0.1", int(address.split(":")[1])), [], True
        self.listener = socket.create_server(("127.0.0.1", 0))
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        while True:
            near = self.listener.accept()[0]
            if not self.is_open:
                near.close()
                continue
            far = socket.create_connection(self.target)
            self.links += [near, far]
            for ends in [(near, far), (far, near)]:
                threading.Thread(target=self.copy, args=ends, daemon=True).start()

    def copy(self, source, target):
        with contextlib.suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)

    def cut(self):
        self.is_open = False
        for link in self.links:
            link.shutdown(socket.SHUT_RDWR)


def test_a_broken_stream_is_resumed_and_searches_go_on_meanwhile(project, backend):
    project.write({"providers/a": plumber(), "providers/b": plumber()})
    relay = Relay(backend[0])
    server = project.serve(env={"FIRESTORE_EMULATOR_HOST": f"127.0.0.1:{relay.listener.getsockname()[1]}"})
    relay.cut()
    project.write({"providers/a": None, "providers/c": plumber(), WEIGHTS: {"activity": {"half_life_hours": 24}}})
    eventually(lambda: "cannot be reached" in (server.ok("GET", "/v1/firestore")["trouble"] or ""))
    assert sorted(server.ids()) == ["a", "b"] and server.metric("cerca_firestore_following") == 0
    relay.is_open = True
    eventually(lambda: sorted(server.ids()) == ["b", "c"] and half_life(server) == 24)
    eventually(lambda: server.metric("cerca_firestore_following") == 1)


def test_weights_are_a_patch_that_firestore_owns(project, store):
    store.configure({"activity": {"half_life_hours": 12}})
    nearest = {"distance": 1, "reputation": 0, "activity": 0, "category": 0, "availability": 0}
    project.write({"providers/near": plumber(), "providers/loved": plumber(lat=3.455, stars=[0, 0, 0, 0, 90])})
    server = project.serve()
    assert server.ids() == ["loved", "near"]
    project.write({WEIGHTS: {"weights": {"relevance": nearest}, "activity": {"half_life_hours": 24}}})
    eventually(lambda: server.ids() == ["near", "loved"])

    refusal = server.call("PATCH", "/v1/config", {"activity": {"half_life_hours": 6}})
    assert (refusal.status, refusal.body["field"]) == (409, "activity.half_life_hours")
    assert "Firestore" in refusal.body["detail"] and server.call("PUT", "/v1/config", {}).status == 409
    server.ok("PATCH", "/v1/config", {"radius_km": 9})

    for patch, cause in [
        ({"weights": {"relevance": {"distance": 0.9}}}, "must sum to 1"),
        ({"activity": {"half_life_hours": {"$number": "NaN"}}}, "must be a number"),
        ({"wieghts": {}}, "is not a setting"),
    ]:
        project.write({WEIGHTS: patch})
        eventually(lambda cause=cause: cause in bad(server).get(WEIGHTS, ""))
        assert server.ids() == ["near", "loved"] and half_life(server) == 24

    project.write({WEIGHTS: {"weights": {"relevance": nearest}}})
    eventually(lambda: half_life(server) == 12 and not bad(server))
    project.write({WEIGHTS: None})
    eventually(lambda: server.ids() == ["loved", "near"])
    assert server.ok("GET", "/v1/config")["radius_km"] == 9


def test_each_field_has_one_owner(project, store):
    noon, later, earlier = "2025-12-01T12:00:00Z", "2025-12-02T12:00:00Z", "2025-11-01T12:00:00Z"
    document = plumber(name="Ana", hours="Mo 08:00-12:00", last_active={"$time": noon}, rating=4, rating_count=3)
    project.write({"providers/a": document, "providers/unrated": plumber()})
    server = project.serve()
    for method, body, field in [
        ("PATCH", {"name": "Other"}, "name"),
        ("PATCH", {"lat": 3.5, "lon": -76.5}, "lat"),
        ("PATCH", {"rating": 5, "rating_count": 9}, "stars"),
        ("PUT", plumber(), "name"),
        ("DELETE", None, "id"),
    ]:
        refusal = server.call(method, "/v1/providers/a", body)
        assert (refusal.status, refusal.body["field"]) == (409, field) and "document" in refusal.body["detail"]
    assert server.call("POST", "/v1/providers", json_lines([plumber(id="a")])).status == 409
    assert "comes from Firestore" in store.run("import", "-", input="id,name\na,Other\n", status=1).stderr

    for time, kept in [(earlier, noon), (later, later)]:
        server.ok("PATCH", "/v1/providers/a", {"availability": 0.5, "last_active": time})
        assert provider(server, "a")["last_active"] == kept
    search = server.search()["search_id"]
    for id in ["a", "unrated"]:
        server.ok("POST", "/v1/ratings", {"id": f"r-{id}", "provider_id": id, "stars": 5, "search_id": search})

    del document["hours"]
    project.write({"providers/a": document | {"name": "Ana María"}, "providers/unrated": plumber(name="Beto")})
    eventually(lambda: provider(server, "a")["name"] == "Ana María")
    fields = ["availability", "last_active", "hours", "rating_count"]
    assert [provider(server, "a")[field] for field in fields] == [0.5, later, None, 3]
    assert provider(server, "unrated")["rating_count"] == 1
    server.ok("PATCH", "/v1/providers/a", {"hours": "Tu 08:00-12:00"})
    assert server.stop() == 0
    assert [result["label"] for result in store.json("log", "export")["results"]] == [4, 4]

    assert store.json("firestore", "release") == {"providers": 2}
    assert store.serve().ok("PATCH", "/v1/providers/a", {"name": "Other"})["applied"]


def test_a_bad_document_is_listed_and_keeps_its_last_good_value_unless_it_deactivates(project):
    project.write({"providers/a": plumber(name="Ana"), "providers/b": plumber(), "providers/new": {"name": "Draft"}})
    server = project.serve()
    assert bad(server) == {"providers/new": "location is required, or else lat and lon"}
    project.write({"providers/a": plumber(name="Other", lat=95), "providers/b": plumber(active=False, hours="often")})
    eventually(lambda: len(bad(server)) == 3)
    assert "lat" in bad(server)["providers/a"] and "hours" in bad(server)["providers/b"]
    assert server.ids() == ["a"] and provider(server, "a")["name"] == "Ana"
    assert server.metric("cerca_firestore_bad_documents") == 3
    project.write({"providers/a": None, "providers/b": plumber(), "providers/new": None})
    eventually(lambda: not bad(server))
    assert server.ids() == ["b"]


SPANISH = [
    "--firestore-database=tienda",
    "--firestore-collection=ciudades/cali/usuarios",
    "--firestore-map=name=perfil.nombre, location=ubicacion.geopoint, active=estado==activo|destacado",
    "--firestore-map=rating=stars,rating_count=resenas,last_active=visto,attributes.foto=perfil.foto",
    "--firestore-map=listings=servicios,category=oficio,subcategory=tipo,price=tarifa.base",
]


def test_a_mapping_fits_documents_that_were_not_designed_for_cerca(project, store):
    project.client.use(project.id, "tienda")
    base = {"ubicacion": {"geopoint": POINT, "geohash": "d29e"}, "estado": "Activo", "telefono": "300"}
    documents = {
        "array": {
            "perfil": {"nombre": "Ana", "foto": "a.png", "cedula": "123"},
            "servicios": [{"oficio": "plomería", "tipo": "destapes", "tarifa": {"base": 45000}}, {"oficio": "pintura"}],
            "stars": 4.5,
            "resenas": 10,
            "visto": {"$time": "2025-12-01T12:00:00.250Z"},
        },
        "flat": {
            "oficio": {"$reference": "oficios/cerrajería"},
            "tarifa": {"base": "$ 45.000"},
            "visto": 1764590400000,
        },
        "names": {"oficio": "plomería", "servicios": ["fugas", "destapes"], "stars": {"$number": "NaN"}, "resenas": 0},
        "equator": {"oficio": ["a", "b"], "ubicacion": {"geopoint": {"$point": [0, -76.5]}}, "estado": "suspendido"},
        "wrong": {"oficio": "plomería", "tarifa": {"base": "a convenir"}},
    }
    project.write({f"ciudades/cali/usuarios/{id}": base | document for id, document in documents.items()})
    report = project.dry_run(*SPANISH)
    loaded = {provider["id"]: provider for provider in report["providers"]}
    trades = {id: [tuple(listing.values()) for listing in provider["listings"]] for id, provider in loaded.items()}
    assert trades == {
        "array": [("plomería", "destapes", 45000), ("pintura", None, None)],
        "flat": [("cerrajería", None, 45000)],
        "names": [("plomería", "fugas", None), ("plomería", "destapes", None)],
        "equator": [("a", None, None), ("b", None, None)],
    }
    fields = ["name", "rating", "rating_count", "last_active", "attributes", "active"]
    assert [loaded["array"][field] for field in fields] == [
        *("Ana", 4.5, 10, "2025-12-01T12:00:00.250Z"),
        *({"foto": "a.png"}, True),
    ]
    assert loaded["flat"]["last_active"] == "2025-12-01T12:00:00Z"
    assert (loaded["equator"]["lat"], loaded["equator"]["active"]) == (0, False)
    assert report["unread_fields"] == ["telefono"]
    [fault] = report["bad_documents"]
    assert fault["name"] == "ciudades/cali/usuarios/wrong"
    assert all(word in fault["cause"] for word in ["price", "a convenir", "tarifa.base"])
    text = store.run("firestore", "dry-run", project.id, *SPANISH, env=project.env).stdout
    assert "Of 5 documents" in text and "4 would load, and 3 of those are active" in text
    assert not store.db.exists()
    server = project.serve(*SPANISH)
    assert {id: provider(server, id) for id in loaded} == loaded


def test_a_restart_with_other_options_reads_everything_again(project, store):
    project.write({"providers/a": plumber(name="a", nombre="Ana", tags=["new"])})
    assert project.serve().stop() == 0
    server = project.serve("--firestore-map", "name=nombre,tags=")
    assert (provider(server, "a")["name"], provider(server, "a")["tags"]) == ("Ana", [])
    assert server.stop() == 0

    project.write({"customers/c": {"name": "Cata"}})
    for collection in ["provders", "customers"]:
        server = store.serve("--firestore", project.id, "--firestore-collection", collection, env=project.env)
        eventually(lambda server=server: "looks like a wrong name" in server.log.read_text())
        assert server.ids() == ["a"] and server.call("GET", "/readyz").status == 503 and server.stop() == 0
