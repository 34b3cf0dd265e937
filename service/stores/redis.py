"""Sessions in Redis or Valkey: one server, a cluster, or shards behind a proxy.

Each script has one key, since a proxy may run it on its first key's shard without a word.
A cluster node shows what it is by redirecting a command, so that takes no `INFO`.
"""

from collections.abc import Sequence
from typing import Any

from redis.asyncio import Redis, RedisCluster
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff
from redis.exceptions import (
    AskError,
    ClusterCrossSlotError,
    RedisClusterException,
    RedisError,
    ResponseError,
)

from dialogue_core.errors import InputError
from service.stores.base import STAMP_BYTES, TIMEOUT_SECONDS, Write, trial_session, try_turns

_Command = tuple[bytes, ...]

_PREFIX = b"askback:session:"
# A cluster client looks for a hung node's successor only if its own timeout ends the wait.
_NODE_TIMEOUT_SECONDS = TIMEOUT_SECONDS * 0.75
# Shards behind a proxy can't be listed, so a check can only sample them.
_TRIALS_WITHOUT_A_MAP = 8

# Its arguments are the stamp to replace, the new value, and the seconds to keep it or 0.
_COMMIT = f"""\
if redis.call('GETRANGE', KEYS[1], 0, {STAMP_BYTES - 1}) ~= ARGV[1] then return 0 end
if ARGV[3] == '0' then redis.call('SET', KEYS[1], ARGV[2])
else redis.call('SET', KEYS[1], ARGV[2], 'EX', ARGV[3]) end
return 1""".encode()

_OUTBOX = b"askback:outbox"
# Its arguments are the time, the end of the lease, and the most entries to take.
_CLAIM = b"""\
local due = redis.call('ZRANGEBYSCORE', KEYS[1], '-inf', ARGV[1], 'LIMIT', 0, ARGV[3])
for _, entry in ipairs(due) do redis.call('ZADD', KEYS[1], ARGV[2], entry) end
return due"""


class RedisStore:
    failures: tuple[type[Exception], ...] = (RedisError, RedisClusterException, OSError)

    def __init__(self, url: str) -> None:
        self._url = url
        try:
            # The caller keeps the time. On Python 3.11 redis-py's timer can swallow a cancellation.
            self._server: Any = Redis.from_url(
                url, retry=Retry(NoBackoff(), 0), socket_timeout=None
            )
            pool: Any = self._server.connection_pool
            connection = pool.make_connection()  # It checks the options, and opens nothing.
        except (ValueError, TypeError, RedisError):
            raise InputError(
                "the store's URL is not redis://[:password@]host[:port][/db], or has a bad option"
            ) from None
        if connection.encoder.decode_responses:
            raise InputError("sessions are binary: take decode_responses out of the store's URL")
        self._cluster: Any = None
        self._reads_across_slots = True
        self._not_strings: set[str] = set()
        """Sessions whose commit found a key of another type. `MGET` shows those as absent."""
        self._trial = trial_session()

    async def read(self, sessions: Sequence[str]) -> list[bytes | None]:
        values = await self._get(list(map(_key, sessions)))
        for session in self._not_strings.intersection(sessions):
            self._not_strings.remove(session)
            values[sessions.index(session)] = b""  # Which reads as corrupt.
        return values

    async def commit(self, writes: Sequence[Write]) -> list[bool]:
        answers = await self._send(
            [
                (b"EVAL", _COMMIT, b"1", _key(w.session), w.replaces, w.value, b"%d" % w.ttl)
                for w in writes
            ]
        )
        for write, answer in zip(writes, answers, strict=True):
            if isinstance(answer, Exception):
                if "WRONGTYPE" not in str(answer):
                    raise answer
                self._not_strings.add(write.session)
        return [answer == 1 for answer in answers]

    async def delete(self, session: str) -> bool:
        return bool(await self._run(b"DEL", _key(session)))

    async def schedule(self, entries: Sequence[str], due: float) -> None:
        pairs = (part for entry in entries for part in (b"%f" % due, entry.encode()))
        await self._run(b"ZADD", _OUTBOX, *pairs)

    async def claim(self, now: float, until: float, most: int) -> list[str]:
        arguments = b"%f" % now, b"%f" % until, b"%d" % most
        return [e.decode() for e in await self._run(b"EVAL", _CLAIM, b"1", _OUTBOX, *arguments)]

    async def dismiss(self, entry: str) -> None:
        await self._run(b"ZREM", _OUTBOX, entry.encode())

    async def check(self) -> None:
        if self._cluster is None:
            await try_turns(self, [f"{self._trial}/{n}" for n in range(_TRIALS_WITHOUT_A_MAP)])
        if self._cluster is not None:  # Perhaps only since that trial.
            await self._cluster.initialize()
            await try_turns(self, self._trial_on_each_primary())

    async def sweep(self) -> None:
        """Redis does it by itself."""

    async def close(self) -> None:
        await self._server.aclose()
        if self._cluster is not None:
            await self._cluster.aclose()

    async def _run(self, *command: bytes) -> Any:
        (answer,) = await self._send([command])
        return _checked(answer)

    async def _get(self, keys: list[bytes]) -> list[bytes | None]:
        if self._reads_across_slots and self._cluster is None:
            (answer,) = await self._send_to_server([(b"MGET", *keys)])
            if not isinstance(answer, ClusterCrossSlotError | AskError):
                return list(_checked(answer))
            self._reads_across_slots = False
        return [_checked(answer)[0] for answer in await self._send([(b"MGET", k) for k in keys])]

    async def _send(self, commands: list[_Command]) -> list[Any]:
        """An answer or an error for each command of one key, in one round trip."""
        if self._cluster is not None:
            return await self._send_to_cluster(commands)
        answers = await self._send_to_server(commands)
        # A redirected command was not run, so it is safe to send again. MOVED is an AskError too.
        if moved := [n for n, answer in enumerate(answers) if isinstance(answer, AskError)]:
            again = await self._send_to_cluster([commands[n] for n in moved])
            for n, answer in zip(moved, again, strict=True):
                answers[n] = answer
        return answers

    async def _send_to_server(self, commands: list[_Command]) -> list[Any]:
        """redis-py's pipeline would do, at several times the cost for each command."""
        pool, answers = self._server.connection_pool, []
        connection = await pool.get_connection()
        in_order = False
        try:
            await connection.send_packed_command(b"".join(map(_pack, commands)))
            for _ in commands:
                try:
                    answers.append(await connection.read_response())
                except ResponseError as error:
                    answers.append(error)
            in_order = not any(isinstance(answer, ResponseError) for answer in answers)
        finally:
            # Answers may be left unread. And after a failover, the address leads to the new
            # primary while open connections do not.
            if not in_order:
                await connection.disconnect(nowait=True)
                await pool.disconnect(inuse_connections=False)
            await pool.release(connection)
        return answers

    async def _send_to_cluster(self, commands: list[_Command]) -> list[Any]:
        if self._cluster is None:
            self._cluster = RedisCluster.from_url(
                self._url,
                retry=Retry(NoBackoff(), 0),
                socket_timeout=_NODE_TIMEOUT_SECONDS,
                socket_connect_timeout=_NODE_TIMEOUT_SECONDS,
            )
        pipeline = self._cluster.pipeline()
        for name, *arguments in commands:
            pipeline.execute_command(name.decode(), *arguments)
        return list(await pipeline.execute(raise_on_error=False))

    def _trial_on_each_primary(self) -> list[str]:
        trials: dict[str, str] = {}
        primaries = len(self._cluster.get_primaries())
        for n in range(32 * primaries):
            session = f"{self._trial}/{n}"
            trials.setdefault(self._cluster.get_node_from_key(_key(session)).name, session)
            if len(trials) == primaries:
                break
        return list(trials.values())


def _key(session: str) -> bytes:
    return _PREFIX + session.encode()


def _pack(command: _Command) -> bytes:
    parts = [b"$%d\r\n%b\r\n" % (len(part), part) for part in command]
    return b"*%d\r\n%b" % (len(parts), b"".join(parts))


def _checked(answer: Any) -> Any:
    if isinstance(answer, Exception):
        raise answer
    return answer
