"""Seeded clients, each with a plain record of what it sent and was told, and the checks of a store against those."""

import http.client
import itertools
import json
import random
import subprocess
import time
from collections import Counter, namedtuple
from dataclasses import dataclass, field

from harness import BINARY, USER, eventually, plumber

# An acknowledged operation must have happened, and a refused one must not. An unknown one may have.
ACKNOWLEDGED, REFUSED, UNKNOWN = "acknowledged", "refused", "unknown"
PROVIDERS = [f"p{i}" for i in range(8)]
LABELS = {"contact": 2, "hire": 3}
# How often a client chooses each of its methods.
WEIGHTS = {
    "write": 20,
    "search": 20,
    "rate": 15,
    "rate_again": 8,
    "contact": 8,
    "hire": 8,
    "erase": 1.5,
    "create_key": 0.7,
    "revoke_key": 0.7,
}
HANG_SECONDS = 120

Operation = namedtuple("Operation", "kind outcome cause")


@dataclass
class Sent:
    body: dict
    outcome: str


@dataclass
class User:
    id: str
    searches: list = field(default_factory=list)
    erasure: str | None = None


@dataclass
class Key:
    id: str
    secret: str
    revocation: str | None = None
    is_barred_everywhere: bool = False


class Client:
    """It has users, ratings and keys of its own, and shares the providers with the others."""

    versions = itertools.count(1)

    def __init__(self, seed, store, replicas):
        self.random, self.store, self.replicas = random.Random(seed), store, replicas
        self.journal, self.writes, self.ratings, self.events, self.users, self.keys = [], [], [], [], [], []
        self.step_began = time.monotonic()

    def run(self, stop):
        while not stop.is_set():
            self.step_began = time.monotonic()
            getattr(self, self.random.choices(list(WEIGHTS), WEIGHTS.values())[0])()
            time.sleep(0.005)

    def note(self, kind, outcome, cause=""):
        self.journal.append(Operation(kind, outcome, cause))
        return outcome

    def request(self, kind, method, path, body=None, key=None):
        """Returns the outcome and the answer's body."""
        server = self.random.choice(self.replicas)
        if server.process.returncode is not None:
            return self.note(kind, REFUSED, "the server is down"), None
        try:
            answer = server.send(method, path, body, {"Authorization": f"Bearer {key or server.key}"})
        except (ConnectionError, http.client.HTTPException):
            return self.note(kind, UNKNOWN, "the connection broke"), None
        assert answer.status in ((401,) if key else (200, 201, 202, 503)), (method, path, answer)
        if answer.status < 300:
            return self.note(kind, ACKNOWLEDGED), answer.body
        return self.note(kind, REFUSED if answer.status == 401 else UNKNOWN, answer.body["detail"]), None

    def command(self, kind, *arguments):
        """Returns the outcome and what was printed, which is the error if there was one."""
        command = [BINARY, *arguments, "--json"]
        done = subprocess.run(command, env=self.store.environment, capture_output=True, text=True, timeout=HANG_SECONDS)
        assert done.returncode in (0, 1), done.stderr
        if done.returncode:
            return self.note(kind, UNKNOWN, done.stderr.strip()), done.stderr
        return self.note(kind, ACKNOWLEDGED), done.stdout

    def new_id(self):
        return f"{self.random.getrandbits(96):024x}"

    def present_users(self):
        while len(present := [user for user in self.users if not user.erasure]) < 6:
            self.users.append(User(self.new_id()))
        return present

    def link(self):
        """It names a past search, perhaps of a user who has since been erased. That must not bring them back."""
        while not (searchers := [user for user in self.users[-10:] if user.searches]):
            self.search()
            time.sleep(0.005)
        user = self.random.choice(searchers)
        search_id = self.random.choice(user.searches[-3:])
        return {"user_id": user.id, "search_id": search_id, "provider_id": self.random.choice(PROVIDERS)}

    def write(self):
        id, version = self.random.choice(PROVIDERS), next(self.versions)
        body = plumber(id=id, version=version, name=f"{version}-" + "x" * self.random.randrange(500))
        barred = [key.secret for key in self.keys if key.is_barred_everywhere]
        key = self.random.choice(barred) if barred and self.random.random() < 0.1 else None
        self.writes.append(Sent(body, self.request("write", "PUT", f"/v1/providers/{id}", body, key)[0]))

    def search(self):
        user = self.random.choice(self.present_users())
        _, page = self.request("search", "POST", "/v1/search", USER | {"user_id": user.id})
        if page:
            assert sorted(result["id"] for result in page["results"]) == PROVIDERS
            user.searches.append(page["search_id"])

    def rate(self):
        self.ratings.append(Sent(self.link() | {"id": self.new_id(), "stars": self.random.randint(1, 5)}, REFUSED))
        self.send_rating("rate", self.ratings[-1])

    def rate_again(self):
        if self.ratings:
            self.send_rating("rate_again", self.random.choice(self.ratings))

    def send_rating(self, kind, rating):
        outcome, answer = self.request(kind, "POST", "/v1/ratings", rating.body)
        if rating.outcome == ACKNOWLEDGED:
            assert not answer or answer["outcome"] == "unchanged", f"{rating} was {answer['outcome']} by a retry"
        elif outcome != REFUSED:
            rating.outcome = outcome

    def contact(self):
        self.send_event(self.link() | {"type": "contact"})

    def hire(self):
        unlinked = {"user_id": self.random.choice(self.present_users()).id, "provider_id": PROVIDERS[0]}
        self.send_event(self.random.choice([self.link(), unlinked]) | {"type": "hire"})

    def send_event(self, event):
        self.events.append(Sent(event, self.request(event["type"], "POST", "/v1/events", event)[0]))

    def erase(self, user=None):
        user = user or self.random.choice(self.present_users())
        outcome, _ = self.request("erase", "DELETE", f"/v1/users/{user.id}")
        if outcome != REFUSED:
            user.erasure = outcome

    def create_key(self):
        outcome, output = self.command("create_key", "keys", "create", "write")
        if outcome == ACKNOWLEDGED:
            made = json.loads(output)
            self.keys.append(Key(made["id"], made["key"]))

    def revoke_key(self, key=None):
        if key := key or next((key for key in self.keys if not key.revocation), None):
            outcome, output = self.command("revoke_key", "keys", "revoke", key.id)
            was_gone = "there is no key with the id" in output
            assert key.revocation or not was_gone, f"{key} was lost"
            key.revocation = ACKNOWLEDGED if was_gone else outcome

    def settle(self):
        """Sends again each rating, erasure and revocation whose outcome is unknown, and says whether all took."""
        retries = [(self.send_rating, "rate_again", each) for each in self.ratings if each.outcome == UNKNOWN]
        retries += [(self.erase, user) for user in self.users if user.erasure == UNKNOWN]
        retries += [(self.revoke_key, key) for key in self.keys if key.revocation == UNKNOWN]
        for retry, *arguments in retries:
            retry(*arguments)
        return not retries


class Model:
    """What the store must hold, by the records of clients that have stopped and settled."""

    def __init__(self, clients):
        def all_of(name):
            return [each for client in clients for each in getattr(client, name)]

        self.writes, self.keys = all_of("writes"), all_of("keys")
        self.ratings = [sent.body for sent in all_of("ratings") if sent.outcome == ACKNOWLEDGED]
        self.erased = {user.id for user in all_of("users") if user.erasure}
        events = [sent.body for sent in all_of("events") if sent.outcome == ACKNOWLEDGED]
        self.events = [event for event in events if event["user_id"] not in self.erased]

    def check_providers(self, exported):
        assert sorted(provider["id"] for provider in exported) == PROVIDERS
        for provider in exported:
            writes = [sent for sent in self.writes if sent.body["id"] == provider["id"]]
            newest = max((sent.body["version"] for sent in writes if sent.outcome == ACKNOWLEDGED), default=0)
            possible = [(0, "")] + [(s.body["version"], s.body["name"]) for s in writes if s.outcome != REFUSED]
            assert provider["version"] >= newest, f"version {newest} was lost: {provider}"
            assert (provider["version"], provider["name"]) in possible, f"nobody wrote {provider}"
            given = Counter(rating["stars"] for rating in self.ratings if rating["provider_id"] == provider["id"])
            assert provider["stars"] == [given[stars] for stars in range(1, 6)], f"{given} is not {provider}"

    def check_replica(self, server, exported):
        def summary(providers):
            return {(provider["id"], provider["name"], provider["rating_count"]) for provider in providers}

        def answers(key, status):
            return server.call("GET", "/v1/providers/p0", key=key.secret).status == status

        eventually(lambda: summary(server.search(log=False)["results"]) == summary(exported), HANG_SECONDS)
        for key in self.keys:
            patience = 0 if key.is_barred_everywhere else HANG_SECONDS
            eventually(lambda key=key: answers(key, 401 if key.revocation else 200), patience)

    def check_searches(self, searches):
        """A crash may lose a search. Those that are there have the labels that their events and ratings give."""
        returned = self.erased & {search["request"]["user_id"] for search in searches}
        assert not returned, f"the log has searches of the erased {returned}"
        labels = {(s["search_id"], shown["provider_id"]): shown["label"] for s in searches for shown in s["results"]}
        assert labels
        for deed in self.events + self.ratings:
            least = LABELS[deed["type"]] if "type" in deed else 3 + (deed["stars"] >= 4)
            assert labels.get((deed.get("search_id"), deed["provider_id"]), least) >= least, f"{deed} gave no label"

    def check_events(self, batches):
        """No export shows an event whose search was lost, so their ids are counted in the log's batches of events."""
        expected = Counter(event[name] for event in self.events for name in ("user_id", "search_id") if name in event)
        lost = [id for id, count in expected.items() if batches.count(id.encode()) < count]
        assert not lost, f"events of {lost} were lost"

    def check_files(self, files):
        def holding(users):
            return {(user, name) for user in users for name, content in files.items() if user.encode() in content}

        traces = holding(self.erased)
        assert not traces, f"erased users are in files: {sorted(traces)}"
        assert not self.events or holding([self.events[0]["user_id"]]), "the files do not show even a present user"
