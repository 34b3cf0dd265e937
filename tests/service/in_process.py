"""The service in the test's own process, for what needs exact ordering, or a fault put in."""

import asyncio

import httpx

from service.app import create_app
from service.settings import Settings


def in_process(test, **settings):
    """Runs `test(http)`. The service's parts are `http.runtime`."""

    async def run():
        app = create_app(Settings(access_log=False, **settings))
        transport = httpx.ASGITransport(app)
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as http:
            http.runtime = app.state.runtime
            try:
                await test(http)
            finally:
                await http.runtime.close()

    asyncio.run(run())
