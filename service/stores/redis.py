"""Sessions in Redis or Valkey: one server, or a cluster."""

import asyncio
from collections.abc import Awaitable, Sequence
from typing import Any

from redis.asyncio import Redis, RedisCluster
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import RedisClusterException, RedisError, ResponseError

from dialogue_core.errors import InputError
from service.stores.base import STAMP_BYTES, TIMEOUT_SECONDS, Write

_PREFIX = "askback:session:"
# A cluster client looks for a hung node's successor only if its own timeout ends the wait.
_NODE_TIMEOUT_SECONDS = TIMEOUT_SECONDS * 0.75

# An argument packs the ttl, the length of the stamp to replace, that stamp, and the new value.
_COMMIT = f"""
local done = {{}}
for i, key in ipairs(KEYS) do
  local ttl, length, start = struct.unpack('>I4B', ARGV[i])
  local stamp = string.sub(ARGV[i], start, start + length - 1)
  local value = string.sub(ARGV[i], start + length)
  done[i] = 0
  if redis.pcall('GETRANGE', key, 0, {STAMP_BYTES - 1}) == stamp then
    if ttl > 0 then redis.call('SET', key, value, 'EX', ttl) else redis.call('SET', key, value) end
    done[i] = 1
  end
end
return done
"""


def _argument(write: Write) -> bytes:
    return b"%b%c%b%b" % (write.ttl.to_bytes(4), len(write.replaces), write.replaces, write.value)


class RedisStore:
    failures: tuple[type[Exception], ...] = (RedisError, RedisClusterException, OSError)

    def __init__(self, url: str) -> None:
        self._url = url
        try:
            # The caller keeps the time. On Python 3.11 redis-py's timer can swallow a cancellation.
            self._single: Any = Redis.from_url(
                url, retry=Retry(NoBackoff(), 0), socket_timeout=None
            )
            pool: Any = self._single.connection_pool
            connection = pool.make_connection()  # It checks the options, and opens nothing.
        except (ValueError, TypeError, RedisError):
            raise InputError(
                "the store's URL is not redis://[:password@]host[:port][/db], or has a bad option"
            ) from None
        if connection.encoder.decode_responses:
            raise InputError("sessions are binary: take decode_responses out of the store's URL")
        self._client: Any = None
        self._connecting = asyncio.Lock()

    async def read(self, sessions: Sequence[str]) -> list[bytes | None]:
        client = self._client or await self._connect()
        keys = [_PREFIX + session for session in sessions]
        mget = client.mget if client is self._single else client.mget_nonatomic
        values: list[bytes | None] = await mget(keys)
        return values

    async def commit(self, writes: Sequence[Write]) -> list[bool]:
        client = self._client or await self._connect()
        keys = [_PREFIX + write.session for write in writes]
        if client is self._single:
            script = client.eval(_COMMIT, len(keys), *keys, *map(_argument, writes))
            return list(map(bool, await self._write(script)))
        # A script may touch only one hash slot, so each write gets its own.
        pipeline = client.pipeline()
        for key, write in zip(keys, writes, strict=True):
            pipeline.execute_command("EVAL", _COMMIT, 1, key, _argument(write))
        return [bool(done) for (done,) in await pipeline.execute()]

    async def delete(self, session: str) -> bool:
        client = self._client or await self._connect()
        return bool(await self._write(client.delete(_PREFIX + session)))

    async def check(self) -> None:
        client = self._client or await self._connect()
        if client is not self._single:
            await client.ping(target_nodes=RedisCluster.PRIMARIES)
        # A replica, or a server out of memory, answers PING but takes no write.
        await self._write(client.set("askback:ready", 1, ex=1))

    async def sweep(self) -> None:
        """Redis does it by itself."""

    async def close(self) -> None:
        await self._single.aclose()
        if self._client is not None:
            await self._client.aclose()

    async def _write(self, command: Awaitable[Any]) -> Any:
        try:
            return await command
        except ResponseError:
            # After a failover the address leads to the new primary, but open connections do not.
            await self._single.connection_pool.disconnect(inuse_connections=False)
            raise

    async def _connect(self) -> Any:
        async with self._connecting:
            if self._client is None:
                if (await self._single.info("cluster")).get("cluster_enabled"):
                    self._client = RedisCluster.from_url(
                        self._url,
                        retry=Retry(NoBackoff(), 0),
                        socket_timeout=_NODE_TIMEOUT_SECONDS,
                        socket_connect_timeout=_NODE_TIMEOUT_SECONDS,
                    )
                else:
                    self._client = self._single
        return self._client
