"""The client's retries, and what it says when it gives up."""

import httpx
import pytest

from askback import Client, ServiceError
from dialogue_core.errors import InputError


def test_it_retries_with_one_key_and_then_gives_up():
    requests = []

    def flaky(request):
        requests.append(request)
        if len(requests) == 1:
            raise httpx.ReadTimeout("too slow")
        return httpx.Response(502, text="<html>")

    with (
        Client(retries=2, transport=httpx.MockTransport(flaky)) as client,
        pytest.raises(ServiceError, match=r"Bad Gateway \(HTTP 502\)"),
    ):
        client.turn("a", text="hello")
    assert len(requests) == 3
    assert len({request.headers["idempotency-key"] for request in requests}) == 1


def test_a_url_that_is_not_askbacks_is_a_plain_error():
    with pytest.raises(InputError, match="URL is wrong"):
        Client("localhost:port")
    elsewhere = httpx.MockTransport(lambda _: httpx.Response(200, text="<html>"))
    with Client(transport=elsewhere) as client, pytest.raises(ServiceError, match="not JSON"):
        client.domains()


@pytest.mark.parametrize("session", ["..", "a b?c#d", "50%25", "é"])
def test_any_id_reaches_its_own_session(service_url, session):
    with Client(service_url) as client:
        client.delete(session)
        assert client.turn(session, text="hello").session == session
        assert client.session(session)["turn"] == 1
