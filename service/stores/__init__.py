"""Session stores, chosen by the scheme of a URL."""

from collections.abc import Callable

from platformdirs import user_state_path

from dialogue_core.errors import InputError
from service.stores.base import Store
from service.stores.redis import RedisStore
from service.stores.sqlite import SqliteStore

STORES: dict[str, Callable[[str], Store]] = {
    "redis": RedisStore,
    "rediss": RedisStore,
    "unix": RedisStore,
    "sqlite": SqliteStore,
}


def open_store(url: str) -> Store:
    """A store that connects when first used, so the service can start before it does."""
    url = url or f"sqlite:///{user_state_path('askback') / 'sessions.db'}"
    scheme, separator, _ = url.partition("://")
    if not separator or scheme not in STORES:
        # The URL may hold a password, so it is never quoted.
        raise InputError(f"the store's URL must start with one of {'://, '.join(STORES)}://")
    return STORES[scheme](url)
