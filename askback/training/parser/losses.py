"""How far the network's outputs are from a batch of examples' labels."""

from collections.abc import Mapping, Sequence

import numpy as np
import torch
from msgspec import Struct
from torch import Tensor
from torch.nn import functional

from askback.training.parser.examples import UNKNOWN, Example
from askback.training.parser.network import Linker, Tagger
from dialogue_text.parsing.inputs import padded, stack_links, stack_words
from dialogue_text.parsing.labels import IN_VALUE


class Outputs(Struct):
    """Logits, each beside its labels."""

    tags: Tensor
    allowed_tags: Tensor
    in_value: Tensor
    acts: Tensor
    true_acts: Tensor
    links: Tensor
    """A row for each span, filled up with minus infinity."""
    right_links: Tensor
    roles: Tensor
    """Of the right links only."""
    true_roles: Tensor


def run(tagger: Tagger, linker: Linker, batch: Sequence[Example]) -> Outputs:
    states, tags, acts = tagger(*map(torch.from_numpy, stack_words([e.words for e in batch])))
    inputs = list(map(torch.from_numpy, stack_links([example.spans for example in batch])))
    logits, roles = linker(states, *inputs)
    is_right, state, role, is_question = torch.from_numpy(
        np.concatenate([e.links for e in batch])
    ).T
    each, has_role = torch.arange(len(state)), role != UNKNOWN

    _, span, sizes = torch.unique_consecutive(
        inputs[5][:, 0], return_inverse=True, return_counts=True
    )
    places = (span, each - (sizes.cumsum(0) - sizes)[span])
    shape = (len(sizes), max(sizes.tolist(), default=1))
    allowed = torch.from_numpy(padded([example.tags for example in batch]))
    is_word = allowed.any(2)
    return Outputs(
        tags[is_word].float(),
        allowed[is_word],
        torch.from_numpy(padded([example.in_value for example in batch]))[is_word],
        acts[torch.arange(len(batch)), [example.prompt for example in batch]].float(),
        torch.from_numpy(np.stack([example.acts for example in batch])),
        torch.full(shape, -torch.inf).index_put(places, logits[each, state].float()),
        torch.zeros(shape, dtype=torch.bool).index_put(places, is_right.bool()),
        roles[each, state][has_role].float(),
        torch.stack([is_question, role], 1)[has_role],
    )


def losses(outputs: Outputs, temperatures: Mapping[str, float]) -> dict[str, Tensor]:
    """Summed over the batch."""
    return {
        "tags": _any_of(outputs.tags[:, :IN_VALUE] / temperatures["tags"], outputs.allowed_tags),
        "values": _flags(outputs.tags[:, IN_VALUE], outputs.in_value),
        "acts": _flags(outputs.acts / temperatures["acts"], outputs.true_acts),
        "links": _any_of(outputs.links / temperatures["links"], outputs.right_links),
        "questions": _flags(outputs.roles[:, 0], outputs.true_roles[:, 0]),
        "roles": functional.cross_entropy(
            outputs.roles[:, 1:] / temperatures["roles"], outputs.true_roles[:, 1], reduction="sum"
        ),
    }


def hits(outputs: Outputs) -> dict[str, Tensor]:
    """Whether the likeliest output is right, for each word, sentence, span and wish."""
    is_linked = outputs.right_links.gather(1, outputs.links.argmax(1, keepdim=True))[:, 0]
    is_wish = ~outputs.right_links[:, 0]
    acts_known = outputs.true_acts[:, 0] != UNKNOWN
    return {
        "tags": outputs.allowed_tags.gather(1, outputs.tags[:, :IN_VALUE].argmax(1, True))[:, 0],
        "acts": ((outputs.acts > 0) == outputs.true_acts).all(1)[acts_known],
        "links": is_linked[is_wish],
        "asides": is_linked[~is_wish],
        "roles": outputs.roles[:, 1:].argmax(1) == outputs.true_roles[:, 1],
    }


def _any_of(logits: Tensor, allowed: Tensor) -> Tensor:
    """The negative log-likelihood that the choice is one of those allowed."""
    return (logits.logsumexp(1) - logits.masked_fill(~allowed, -torch.inf).logsumexp(1)).sum()


def _flags(logits: Tensor, labels: Tensor) -> Tensor:
    known = labels != UNKNOWN
    return functional.binary_cross_entropy_with_logits(
        logits[known], labels[known].float(), reduction="sum"
    )
