"""What a model file says about itself."""

import io
import zipfile
from typing import Any

import msgspec
from msgspec import Struct

from dialogue_core.domain import Domain
from dialogue_core.errors import InputError
from dialogue_core.formats import Format
from policies.common.layout import Layout
from policies.models.format_1 import name_columns
from policies.trackers.columns import TrackerLayout

FORMAT = Format[dict[str, Any]](name_columns)
MANIFEST_FILE = "manifest.json"
LEARNED = "learned"


class Needs(Struct):
    """The domain that a model's inputs and outputs were laid out for."""

    name: str
    slots: dict[str, str]
    """Each slot's role, in order."""
    values: dict[str, list[str]] = {}

    def check(self, domain: Domain) -> None:
        """Refuse a domain that does not fit. A catalogue may drift a little."""
        slots: dict[str, str] = {name: slot.role for name, slot in domain.slots.items()}
        if list(slots.items()) != list(self.slots.items()):
            raise InputError(
                f"it was trained on {self.name}, with the slots {_listed(self.slots)}, "
                f"and {domain.name} has {_listed(slots)}"
            )
        for slot, known in self.values.items():
            values = domain.values(slot)
            if 2 * len(set(known).intersection(values)) < len(values):
                raise InputError(
                    f"it was trained on {self.name}, and has no input for most of the "
                    f"values of {slot} in {domain.name}"
                )


class Manifest(Struct, kw_only=True):
    format: int = FORMAT.number
    algorithm: str
    features: str
    actions: str
    tracker: str
    inputs: Layout
    outputs: Layout
    """The features and the actions that the actor was trained with."""
    tracker_inputs: TrackerLayout | None = None
    hidden: tuple[int, int]
    masks: bool = True
    domain: Needs | None
    recipe: dict[str, Any] = {}
    seed: int = 0
    scores: dict[str, Any] = {}
    credits: str = ""
    """For the data that it learned from."""


def read_manifest(archive: bytes) -> Manifest:
    """Check a model file and get its manifest, without running anything in it."""
    try:
        written = msgspec.json.decode(_extract(archive), type=dict[str, Any])
        upgraded = FORMAT.upgrade(written, written.get("format"))
        return msgspec.convert(upgraded | {"format": FORMAT.number}, Manifest)
    except msgspec.DecodeError as error:
        raise InputError(f"its manifest is unreadable: {error}") from None


def _extract(archive: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(archive)) as members:
            if damaged := members.testzip():
                raise InputError(f"it is damaged: {damaged} fails its checksum")
            for name in members.namelist():
                if name.endswith(f"/extra/{MANIFEST_FILE}"):
                    return members.read(name)
    except InputError:
        raise
    except Exception:  # zipfile has no one error for a damaged archive.
        raise InputError("it is truncated, or is not a TorchScript archive") from None
    raise InputError("it has no askback manifest")


def _listed(slots: dict[str, str]) -> str:
    return ", ".join(f"{name} ({role})" for name, role in slots.items())
