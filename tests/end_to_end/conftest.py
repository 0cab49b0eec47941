import pytest
from google_cloud import scripted_service
from harness import SHARED, Store


@pytest.fixture
def store(tmp_path):
    store = Store(tmp_path)
    yield store
    store.close()


@pytest.fixture
def server(store):
    return store.serve()


@pytest.fixture
def data():
    if not (SHARED / "data").is_dir():
        pytest.skip("the public data files are not in ../shared/data")
    return SHARED / "data"


@pytest.fixture
def script():
    with scripted_service() as script:
        yield script
