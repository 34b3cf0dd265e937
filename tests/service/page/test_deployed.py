"""The page on two replicas that share a Redis, behind nginx."""

import pytest
from playwright.sync_api import expect

from tests.service.test_containers import Proxy

PREFIX = "/demo/bot/"
MOUNT = f"location {PREFIX} {{ proxy_pass http://askback/; proxy_set_header Host $http_host; }}"


@pytest.fixture(scope="module")
def proxy(tmp_path_factory, start_replicas, redis_server):
    """The shipped configuration, which here also serves under a prefix."""
    folder = tmp_path_factory.mktemp("proxy")
    server = Proxy(folder, start_replicas(store=redis_server.url, domain="tourist"))
    configuration = folder / "nginx.conf"
    configuration.write_text(configuration.read_text().replace("listen ", f"{MOUNT} listen ", 1))
    with server:
        yield server


@pytest.mark.parametrize("path", ["/", PREFIX])
def test_a_conversation_goes_on_through_a_reload(visit, proxy, path):
    visitor = visit(proxy.url + path).wait()
    visitor.reply_to(visitor.button("kind of place: pub").click)
    item = visitor.say("tell me about Acqua Salata")["item"]
    expect(visitor.reload().replies).to_have_count(3)
    assert item["phone"] in visitor.say("phone number?")["text"]
    assert all(request.url.startswith(proxy.url + path) for request in visitor.requests)


def test_each_prefix_has_its_own_conversation(visit, proxy):
    visitor = visit(proxy.url).wait()
    visitor.say("a pub")
    visitor.page.goto(proxy.url + PREFIX)
    expect(visitor.wait().replies).to_have_count(1)
