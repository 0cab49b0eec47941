import json
import shutil
import subprocess

import pytest
from google_cloud import scripted_service
from harness import ROOT, SHARED, Store
from postgres import Postgres, new_store


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path)
    yield store
    store.close()


@pytest.fixture
def server(store):
    return store.serve()


@pytest.fixture(scope="module")
def database():
    with Postgres() as server:
        yield server


@pytest.fixture(params=["format-1.db", "format-1.sql"])
def said(request, store):
    """What the store, now a copy of one of tests/fixtures, said when that was made."""
    fixture = ROOT / "tests/fixtures" / request.param
    if fixture.suffix == ".db":
        shutil.copy(fixture, store.db)
    else:
        store.use(new_store(request.getfixturevalue("database").url))
        subprocess.run(["psql", "-Xq", "-v", "ON_ERROR_STOP=1", "-o", "/dev/null", "-f", fixture, store.db], check=True)
    return json.loads(fixture.with_suffix(".json").read_text())


@pytest.fixture
def data():
    if not (SHARED / "data").is_dir():
        pytest.skip("the public data files are not in ../shared/data")
    return SHARED / "data"


@pytest.fixture
def script():
    with scripted_service() as script:
        yield script
