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
from askback.training.parser.curriculum import ARCHIVES, Curriculum, Stage, read_corpora
from askback.training.parser.encoder import piece_vectors, pretrained
from askback.training.parser.examples import Example
from askback.training.parser.fitting import Student
from askback.training.parser.network import Network
from dialogue_text.parsing.model import NETWORK_FILE, VOCABULARY_FILE, read_vocabulary
from dialogue_torch.torchscript import compile_frozen, to_archive

CARD_FILE, STAGE_FILE = "card.md", "unfinished.pt"
_LATER_STAGES: tuple[tuple[Stage, int, float], ...] = (("drills", 5, 0.5), ("lacking", 3, 0.35))
"""Each with its rounds, and its share of the learning rate."""
_PARTS = 2
"""Of each round. It is fixed, so that the examples don't depend on the number of cores."""
_VALIDATION_DRAWINGS = 3
_Weights = dict[str, torch.Tensor]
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
    done, halfway = _resume(student, folder / STAGE_FILE, (rounds, seed))
    stages: list[tuple[Stage, int, float]] = [("plain", rounds, 1.0), *_LATER_STAGES]
    plan = [(stage, step, steps, rate) for stage, steps, rate in stages for step in range(steps)]
    spawning = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(_PARTS, spawning, _start_worker, (data, folder, pieces)) as workers:
        for number, (stage, step, steps, rate) in list(enumerate(plan))[done:]:
            report("rounds", number, len(plan))
            halfway = halfway if step else copy.deepcopy(student.state_dict())
            parts = workers.map(partial(_prepare, f"{seed}/{number}", stage), range(_PARTS))
            torch.manual_seed(seed + number)
            examples = [example for part in parts for example in part]
            student.study(examples, step / steps, (step + 1) / steps, Random(seed + number), rate)
            states = student.state_dict(), student.optimiser.state_dict(), halfway
            torch.save(((rounds, seed), number + 1, *states), folder / f"{STAGE_FILE}.new")
            (folder / f"{STAGE_FILE}.new").replace(folder / STAGE_FILE)
        # The last stage alone takes too many unserved wishes for values that the table lacks.
        student.load_state_dict(_mean(halfway, student.state_dict()))
        held_out = workers.map(_prepare_validation, range(_VALIDATION_DRAWINGS))
        accuracies, temperatures = student.examine([e for part in held_out for e in part])
    report("rounds", len(plan), len(plan))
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


def _mean(first: _Weights, second: _Weights) -> _Weights:
    return {k: (v + second[k]) / 2 if v.is_floating_point() else v for k, v in first.items()}


def _resume(student: Student, stage: Path, plan: tuple[int, int]) -> tuple[int, _Weights]:
    """The rounds that are done, and the weights with which their stage began."""
    saved_plan, *saved = torch.load(stage) if stage.exists() else (None,)
    if saved_plan != plan:
        return 0, {}
    done, weights, moments, halfway = saved
    student.load_state_dict(weights)
    student.optimiser.load_state_dict(moments)
    return done, halfway


def _start_worker(data: Path, folder: Path, pieces: list[str]) -> None:
    global _curriculum
    dictionary = [piece for piece in pieces[:15000] if piece.isascii() and piece.isalpha()]
    _curriculum = Curriculum(read_corpora(data), read_vocabulary(folder), dictionary)


def _prepare(seed: str, stage: Stage, part: int) -> list[Example]:
    return _curriculum.round(stage, range(part, _PARTS, _PARTS), Random(f"{seed}/{part}"))


def _prepare_validation(drawing: int) -> list[Example]:
    return _curriculum.validation(Random(drawing))
