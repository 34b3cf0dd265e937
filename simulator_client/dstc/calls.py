"""Read labelled calls in the DSTC2/3 log format, from a folder or a tar archive."""

import math
import tarfile
from pathlib import Path, PurePosixPath
from typing import TypeVar

import msgspec
from msgspec import Struct

from dialogue_core.errors import InputError
from dialogue_core.notation import JsonAct

_Document = TypeVar("_Document")


class CallTurn(Struct):
    """What the system said, what the user then said, and the labels after that."""

    system: list[JsonAct]
    slu: list[tuple[list[JsonAct], float]]
    asr: list[tuple[str, float]]
    """Scores are probabilities."""
    transcript: str
    semantics: list[JsonAct]
    goals: dict[str, str]
    method: str
    requested: list[str]


class Call(Struct):
    id: str
    turns: list[CallTurn]


class _Logged(Struct, rename="kebab"):
    """The logs write their keys with hyphens."""


class _Act(_Logged):
    act: str
    slots: list[tuple[str, str | int]]


class _SluHypothesis(_Logged):
    slu_hyp: list[_Act]
    score: float


class _AsrHypothesis(_Logged):
    asr_hyp: str
    score: float


class _Live(_Logged):
    slu_hyps: list[_SluHypothesis]
    asr_hyps: list[_AsrHypothesis] = []


class _Input(_Logged):
    live: _Live


class _Output(_Logged):
    dialog_acts: list[_Act] = []


class _LogTurn(_Logged):
    output: _Output
    input: _Input


class _Log(_Logged):
    turns: list[_LogTurn]


class _Semantics(_Logged):
    json: list[_Act]


class _LabelTurn(_Logged):
    transcription: str
    semantics: _Semantics
    goal_labels: dict[str, str]
    method_label: str
    requested_slots: list[str]


class _Labels(_Logged):
    turns: list[_LabelTurn]


def read_calls(source: Path, split: str | None = None) -> list[Call]:
    """The calls under `source`, or only those that `split` (`dev`, `dstc2_dev`) lists."""
    files = _read_files(source)
    folders = sorted(path.parent for path in files if path.name == "log.json")
    if split is not None:
        listed = _listed_calls(files, split)
        folders = [folder for folder in folders if folder.name in listed]
        if absent := listed - {folder.name for folder in folders}:
            raise InputError(f"the split {split} lists the call {min(absent)}, which is missing")
    if not folders:
        raise InputError(f"{source} holds no calls (folders with log.json and label.json)")
    return [_read_call(folder, files) for folder in folders]


def _read_files(source: Path) -> dict[PurePosixPath, bytes]:
    wanted = ("log.json", "label.json", ".flist")
    if source.is_dir():
        paths = (path for path in source.rglob("*") if path.name.endswith(wanted))
        return {PurePosixPath(path.as_posix()): path.read_bytes() for path in paths}
    try:
        with tarfile.open(source) as archive:
            return {
                PurePosixPath(member.name): stream.read()
                for member in archive
                if member.name.endswith(wanted) and (stream := archive.extractfile(member))
            }
    except FileNotFoundError:
        raise InputError(f"{source} does not exist") from None
    except (tarfile.TarError, EOFError):
        raise InputError(f"{source} is neither a folder of calls nor a whole tar archive") from None


def _listed_calls(files: dict[PurePosixPath, bytes], split: str) -> set[str]:
    lists = {path.stem: text for path, text in files.items() if path.suffix == ".flist"}
    chosen = [name for name in lists if split in (name, name.rpartition("_")[2])]
    if len(chosen) != 1:
        raise InputError(f"{split!r} is not one of the splits: {', '.join(lists) or 'none found'}")
    return {PurePosixPath(line).name for line in lists[chosen[0]].decode("utf-8-sig").split()}


def _read_call(folder: PurePosixPath, files: dict[PurePosixPath, bytes]) -> Call:
    log = _decode(folder / "log.json", files, _Log)
    labels = _decode(folder / "label.json", files, _Labels)
    if len(log.turns) != len(labels.turns):
        raise InputError(f"{folder}: log.json and label.json differ in their number of turns")
    turns = [
        CallTurn(
            system=_acts(turn.output.dialog_acts),
            slu=[(_acts(guess.slu_hyp), guess.score) for guess in turn.input.live.slu_hyps],
            asr=[(guess.asr_hyp, math.exp(guess.score)) for guess in turn.input.live.asr_hyps],
            transcript=label.transcription,
            semantics=_acts(label.semantics.json),
            goals=label.goal_labels,
            method=label.method_label,
            requested=label.requested_slots,
        )
        for turn, label in zip(log.turns, labels.turns, strict=True)
    ]
    return Call(folder.name, turns)


def _decode(
    path: PurePosixPath, files: dict[PurePosixPath, bytes], shape: type[_Document]
) -> _Document:
    if path not in files:
        raise InputError(f"{path} is missing")
    try:
        return msgspec.json.decode(files[path].decode("utf-8-sig"), type=shape)
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def _acts(logged: list[_Act]) -> list[JsonAct]:
    return [
        {"act": act.act, "slots": [(slot, str(value)) for slot, value in act.slots]}
        for act in logged
    ]
