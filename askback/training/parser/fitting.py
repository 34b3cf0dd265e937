"""Gradient descent on the examples, and calibration on held-out ones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from random import Random

import torch
from torch import Tensor

from askback.training.parser.encoder import Encoder
from askback.training.parser.examples import Example
from askback.training.parser.losses import hits, losses, run
from askback.training.parser.network import OUTPUTS, Linker, Tagger

ENCODER_RATE, HEAD_RATE, WEIGHT_DECAY = 1.3e-4, 1.2e-3, 0.02
WARM_UP = 0.04
PIECES_IN_BATCH = 900
LOSS_WEIGHTS = {
    "tags": 0.4,
    "values": 0.3,
    "acts": 1.0,
    "links": 1.0,
    "questions": 0.5,
    "roles": 1.0,
}
_TYPICAL_BATCH = 50
_UNCALIBRATED = dict.fromkeys(OUTPUTS, 1.0)
_TEMPERATURES = [0.8 + 0.1 * step for step in range(20)]


class Student(torch.nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.tagger, self.linker = Tagger(encoder), Linker()
        pretrained = list(encoder.parameters())
        fresh = [p for p in self.parameters() if not any(p is known for known in pretrained)]
        groups = [{"params": pretrained}, {"params": fresh}]
        self.optimiser = torch.optim.AdamW(groups, weight_decay=WEIGHT_DECAY, fused=True)

    def study(
        self,
        examples: Sequence[Example],
        start: float,
        end: float,
        random: Random,
        scale: float = 1.0,
    ) -> None:
        """One pass, which takes the learning rate's schedule from `start` to `end`, out of 1."""
        batches = list(_batches(random.sample(examples, len(examples))))
        random.shuffle(batches)
        self.train()
        for step, batch in enumerate(batches):
            done = start + (end - start) * (step + 0.5) / len(batches)
            for group, rate in zip(
                self.optimiser.param_groups, (ENCODER_RATE, HEAD_RATE), strict=True
            ):
                group["lr"] = scale * rate * min(done / WARM_UP, 1 - done)
            outputs = run(self.tagger, self.linker, batch)
            parts = [
                LOSS_WEIGHTS[name] * loss for name, loss in losses(outputs, _UNCALIBRATED).items()
            ]
            torch.autograd.backward(torch.stack(parts).sum() / _TYPICAL_BATCH)
            torch.nn.utils.clip_grad_norm_(self.parameters(), 3.0, foreach=True)
            self.optimiser.step()
            self.optimiser.zero_grad()

    @torch.no_grad()
    def examine(self, examples: Sequence[Example]) -> tuple[dict[str, float], dict[str, float]]:
        """Its accuracies, and the temperatures under which the labels are likeliest."""
        self.eval()
        right: dict[str, list[Tensor]] = defaultdict(list)
        totals = {output: dict.fromkeys(_TEMPERATURES, 0.0) for output in OUTPUTS}
        for batch in _batches(examples):
            outputs = run(self.tagger, self.linker, batch)
            for name, flags in hits(outputs).items():
                right[name].append(flags)
            for temperature in _TEMPERATURES:
                found = losses(outputs, dict.fromkeys(OUTPUTS, temperature))
                for output in OUTPUTS:
                    totals[output][temperature] += float(found[output])
        return (
            {name: float(torch.cat(flags).float().mean()) for name, flags in right.items()},
            {output: round(min(each, key=each.__getitem__), 2) for output, each in totals.items()},
        )


def _batches(examples: Sequence[Example]) -> Iterator[list[Example]]:
    """Of sentences that are alike in length, so that little is padding."""
    batch: list[Example] = []
    for example in sorted(examples, key=lambda each: len(each.words.pieces)):
        if (len(batch) + 1) * len(example.words.pieces) > PIECES_IN_BATCH:
            yield batch
            batch = []
        batch.append(example)
    yield batch
