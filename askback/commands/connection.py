"""What `--domain` means with and without `--url`."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path

from askback.client import Client
from dialogue_core.domain import Domain
from dialogue_core.domain_folder import (
    DEFAULT_DOMAIN,
    DESCRIPTION_FILE,
    load_description,
    load_domain,
)


def connect(url: str | None) -> AbstractContextManager[Client | None]:
    return Client(url) if url else nullcontext()


def served_name(domain: str | None) -> str | None:
    """What a service calls the domain in this folder. Anything else is taken as a name."""
    if domain and (Path(domain) / DESCRIPTION_FILE).is_file():
        return load_description(Path(domain)).name
    if domain and "," in domain:
        return ",".join(served_name(each.strip()) or "" for each in domain.split(","))
    return domain


def fetch_domain(domain: str | None, client: Client | None) -> Domain:
    """With a service, its own copy: the judge must know the catalogue that it answers from."""
    return client.domain(served_name(domain)) if client else load_domain(domain or DEFAULT_DOMAIN)
