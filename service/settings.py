"""How the service is set up. Each field is also the variable `ASKBACK_<FIELD>`."""

from ipaddress import ip_address
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, ValidationError, model_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from dialogue_core.domain_folder import DEFAULT_DOMAIN
from dialogue_core.errors import InputError


def split_list(written: str) -> list[str]:
    return [part.strip() for part in written.split(",") if part.strip()]


def _split(value: Any) -> Any:
    return split_list(value) if isinstance(value, str) else value


_Several = Annotated[list[str], NoDecode, BeforeValidator(_split)]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="ASKBACK_", env_ignore_empty=True)

    domain: _Several = Field(default=[DEFAULT_DOMAIN], min_length=1)
    store: str = Field(default="", repr=False)
    models: Path | None = None
    host: str = "127.0.0.1"
    port: int = Field(default=8000, ge=0, le=65535)
    workers: int = Field(default=1, ge=1)
    training: bool = False
    api_key: str = Field(default="", repr=False)
    allow_no_key: bool = False
    allowed_hosts: _Several = ["localhost", "127.0.0.1", "[::1]"]
    cors_origins: _Several = []
    session_ttl: int = Field(default=7 * 24 * 3600, ge=0, le=2**31)
    """Seconds after its last turn that a session is forgotten. With 0 it never is."""
    access_log: bool = True

    @model_validator(mode="after")
    def _keep_strangers_out(self) -> Self:
        if not (self.api_key or self.allow_no_key or _is_loopback(self.host)):
            raise ValueError(
                f"anyone who can reach {self.host} could read every session: set ASKBACK_API_KEY, "
                "or ASKBACK_ALLOW_NO_KEY=1 if something else guards the port"
            )
        return self


def read_settings(**flags: Any) -> Settings:
    """Flags that were given come before the environment."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        first = error.errors(include_input=False)[0]
        where = f"ASKBACK_{first['loc'][0]}: ".upper() if first["loc"] else ""
        raise InputError(where + first["msg"].removeprefix("Value error, ")) from None


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
