import pytest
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
