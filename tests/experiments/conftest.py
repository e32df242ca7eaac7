import joblib
import pytest


@pytest.fixture(autouse=True)
def in_one_process():
    """A test that needs workers asks for them."""
    with joblib.parallel_config(n_jobs=1):
        yield


@pytest.fixture(scope="module", autouse=True)
def no_workers_left():
    yield
    joblib.externals.loky.get_reusable_executor(reuse=True).shutdown()
