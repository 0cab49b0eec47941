import http.client
import os
import random
import threading
import time

from harness import plumber

ROUNDS = int(os.environ.get("CERCA_CRASH_ROUNDS", 5))


class Writer:
    """Alternates a versioned write and a rating, and sends again whatever was not acknowledged."""

    def __init__(self, name):
        self.name, self.done, self.surprises = name, 0, []

    def step(self, server, link):
        turn = self.done + 1
        if turn % 2:
            answer = server.send("PUT", f"/v1/providers/{self.name}", plumber(version=turn), connection=link)
        else:
            rating = {"id": f"{self.name}-{turn}", "provider_id": self.name, "stars": 4}
            answer = server.send("POST", "/v1/ratings", rating, connection=link)
        if answer.status >= 300:
            self.surprises.append(answer)
        self.done = turn

    def run(self, server):
        link = server.connect()
        try:
            for _ in range(100_000):
                self.step(server, link)
        except (OSError, http.client.HTTPException, ValueError):
            link.close()


def test_kill_9_loses_no_acknowledged_write_and_counts_no_rating_twice(store):
    clock = random.Random(1)
    writers = [Writer(f"w{i}") for i in range(6)]
    for _ in range(ROUNDS + 1):
        server = store.serve()
        for writer in writers:
            if writer.done:
                stored = server.ok("GET", f"/v1/providers/{writer.name}")
                assert stored["version"] >= writer.done - 1 + writer.done % 2
                assert stored["rating_count"] >= writer.done // 2
            writer.step(server, None)
            assert server.ok("GET", f"/v1/providers/{writer.name}")["rating_count"] == writer.done // 2
            assert not writer.surprises
        threads = [threading.Thread(target=writer.run, args=(server,)) for writer in writers]
        for thread in threads:
            thread.start()
        time.sleep(clock.uniform(0.02, 0.25))
        server.process.kill()
        server.process.wait()
        for thread in threads:
            thread.join()
    assert all(writer.done > 2 * ROUNDS for writer in writers)
