import uuid
from contextlib import ExitStack

import httpx
import pytest

from tests.servers import RedisServer, Service
from tests.service.clusters import running_cluster


@pytest.fixture
def session():
    return uuid.uuid4().hex


@pytest.fixture(scope="package")
def http(service_url):
    with httpx.Client(base_url=service_url, timeout=60, trust_env=False) as client:
        yield client


@pytest.fixture(scope="package")
def redis_server(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("redis")) as server:
        yield server


@pytest.fixture(scope="package")
def cluster(tmp_path_factory):
    with running_cluster(tmp_path_factory.mktemp("cluster")) as nodes:
        yield nodes


@pytest.fixture(scope="module")
def store_url(request, tmp_path_factory):
    """Parametrise it, indirectly, with sqlite, redis or cluster."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path_factory.mktemp('store') / 'sessions.db'}"
    if request.param == "redis":
        return request.getfixturevalue("redis_server").url
    return request.getfixturevalue("cluster")[0].url


@pytest.fixture(scope="module")
def start_replicas(tmp_path_factory):
    """Starts two services with the same files and settings."""
    with ExitStack() as stack:

        def start(**settings):
            folder = tmp_path_factory.mktemp("replicas")
            return [stack.enter_context(Service(folder, **settings)) for _ in range(2)]

        yield start
