"""Checks input against a shape, with errors that name the field and the cause."""

from typing import Any, Generic, TypeVar, get_type_hints

from pydantic import TypeAdapter, ValidationError
from pydantic_core import ErrorDetails

from dialogue_core.errors import InputError, unknown

_Shape = TypeVar("_Shape")


class Validator(Generic[_Shape]):
    def __init__(self, shape: type[_Shape]) -> None:
        self._validator = TypeAdapter(shape).validator
        self._fields = list(get_type_hints(shape))

    def from_json(self, body: bytes) -> _Shape:
        try:
            checked: _Shape = self._validator.validate_json(body)
        except ValidationError as error:
            raise InputError(self._explain(error)) from None
        return checked

    def from_python(self, given: Any) -> _Shape:
        try:
            checked: _Shape = self._validator.validate_python(given)
        except ValidationError as error:
            raise InputError(self._explain(error)) from None
        return checked

    def _explain(self, error: ValidationError) -> str:
        # Acts may be a list or a string, and the other reading's complaint is beside the point.
        errors = sorted(
            error.errors(include_url=False, include_input=False),
            key=lambda e: (
                e["type"] != "extra_forbidden",
                e["type"] in ("list_type", "string_type") and _is_branch(e["loc"][-1]),
            ),
        )
        return self._describe(errors[0])

    def _describe(self, error: ErrorDetails) -> str:
        if error["type"] == "extra_forbidden":
            *path, field = error["loc"]
            known = (
                ["acts", "act", "slots", "slot", "value", "text", "score"] if path else self._fields
            )
            return f"{_write_path(path)}: {unknown('field', str(field), known)}"
        return f"{_write_path(list(error['loc']))}: {error['msg']}"


def _is_branch(part: str | int) -> bool:
    return isinstance(part, str) and part.startswith(("list[", "constrained-"))


def _write_path(path: list[str | int]) -> str:
    parts = (f"[{p}]" if isinstance(p, int) else f".{p}" for p in path if not _is_branch(p))
    return "".join(parts).removeprefix(".") or "the request"
