"""Trains the parser's network in rounds, and writes the files that the parser loads."""

import copy
import multiprocessing
import os
import warnings
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from random import Random

import numpy as np
import torch

from askback.progress import Report
from askback.public_data import find_file
from askback.training.parser.card import write_card
from askback.training.parser.curriculum import ARCHIVES, Curriculum, read_corpora
from askback.training.parser.encoder import piece_vectors, pretrained
from askback.training.parser.examples import Example
from askback.training.parser.fitting import Student
from askback.training.parser.network import Network
from dialogue_text.parsing.model import NETWORK_FILE, VOCABULARY_FILE, read_vocabulary
from dialogue_torch.torchscript import compile_frozen, to_archive

CARD_FILE, STAGE_FILE = "card.md", "unfinished.pt"
DRILL_ROUNDS, _DRILL_RATE = 8, 0.5
"""A second stage, which adds the drills and the errands, at this share of the learning rate."""
_PARTS = 2
"""Of each round. It is fixed, so that the examples don't depend on the number of cores."""
_VALIDATION_DRAWINGS = 3
_curriculum: Curriculum


def train_parser(
    data: Path, folder: Path, rounds: int, seed: int, report: Report
) -> dict[str, float]:
    """Goes on from the last finished round, if a run into the same folder was cut short."""
    torch.manual_seed(seed)
    torch.set_num_threads(os.cpu_count() or 1)
    for archive in ARCHIVES:
        find_file(data, archive)
    encoder, pieces = pretrained()
    folder.mkdir(parents=True, exist_ok=True)
    written = np.frombuffer("\n".join(pieces).encode(), np.uint8)
    np.savez(folder / VOCABULARY_FILE, pieces=written, vectors=piece_vectors(encoder, pieces))
    student = Student(encoder)
    done = _resume(student, folder / STAGE_FILE, (rounds, seed))
    spawning = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(_PARTS, spawning, _start_worker, (data, folder, pieces)) as workers:
        for number in range(done, rounds + DRILL_ROUNDS):
            report("rounds", number, rounds + DRILL_ROUNDS)
            is_drilled = number >= rounds
            parts = workers.map(partial(_prepare, f"{seed}/{number}", is_drilled), range(_PARTS))
            torch.manual_seed(seed + number)
            examples = [example for part in parts for example in part]
            step, steps = (number - rounds, DRILL_ROUNDS) if is_drilled else (number, rounds)
            rate = _DRILL_RATE if is_drilled else 1.0
            student.study(examples, step / steps, (step + 1) / steps, Random(seed + number), rate)
            stage = (
                (rounds, seed),
                number + 1,
                student.state_dict(),
                student.optimiser.state_dict(),
            )
            torch.save(stage, folder / f"{STAGE_FILE}.new")
            (folder / f"{STAGE_FILE}.new").replace(folder / STAGE_FILE)
        held_out = workers.map(_prepare_validation, range(_VALIDATION_DRAWINGS))
        accuracies, temperatures = student.examine([e for part in held_out for e in part])
    report("rounds", rounds + DRILL_ROUNDS, rounds + DRILL_ROUNDS)
    (folder / NETWORK_FILE).write_bytes(export(student, temperatures))
    (folder / CARD_FILE).write_text(
        write_card(rounds, seed, accuracies, temperatures), encoding="utf-8"
    )
    (folder / STAGE_FILE).unlink()
    return accuracies


def export(student: Student, temperatures: dict[str, float]) -> bytes:
    """With the encoder in 8 bits, which is a quarter of the size and three times the speed."""
    network = Network(copy.deepcopy(student.tagger), student.linker, temperatures).eval()
    with warnings.catch_warnings(
        action="ignore"
    ):  # Torch has deprecated it, but still supports it.
        from torch.ao import quantization

        by_channel = {torch.nn.Linear: quantization.per_channel_dynamic_qconfig}
        quantization.quantize_dynamic(network.tagger.encoder, by_channel, inplace=True)  # type: ignore[no-untyped-call]
        return to_archive(compile_frozen(network, ("encode", "link")), {})


def _resume(student: Student, stage: Path, plan: tuple[int, int]) -> int:
    if not stage.exists():
        return 0
    saved_plan, done, weights, moments = torch.load(stage)
    if saved_plan != plan:
        return 0
    student.load_state_dict(weights)
    student.optimiser.load_state_dict(moments)
    return int(done)


def _start_worker(data: Path, folder: Path, pieces: list[str]) -> None:
    global _curriculum
    dictionary = [piece for piece in pieces[:15000] if piece.isascii() and piece.isalpha()]
    _curriculum = Curriculum(read_corpora(data), read_vocabulary(folder), dictionary)


def _prepare(seed: str, is_drilled: bool, part: int) -> list[Example]:
    share, random = range(part, _PARTS, _PARTS), Random(f"{seed}/{part}")
    examples = _curriculum.training(share, random)
    return examples + _curriculum.drills(share, random) if is_drilled else examples


def _prepare_validation(drawing: int) -> list[Example]:
    return _curriculum.validation(Random(drawing))
