"""The parser's network: a tagger of words and sentences, and a scorer of links."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from askback.training.parser.encoder import WIDTH, Encoder, SentenceDropout
from dialogue_text.parsing.columns import TRAITS
from dialogue_text.parsing.inputs import COLUMN_CLUES, MARKS, OVERLAPS, SPAN_CLUES
from dialogue_text.parsing.labels import PROMPTS, ROLES, SENTENCE_ACTS
from dialogue_text.parsing.links import LINK_CLUES, SOURCES

OUTPUTS = ("tags", "acts", "links", "roles")
"""Each has a temperature."""
_HIDDEN, _MATCH, _GAZES, _REACH = 256, 96, 2, 8


class Tagger(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.mark = nn.Linear(len(MARKS), WIDTH, bias=False)
        nn.init.normal_(self.mark.weight, std=0.005)
        self.tag = nn.Sequential(nn.Linear(WIDTH, _HIDDEN), nn.GELU(), nn.Linear(_HIDDEN, 4))
        self.gist = nn.Linear(2 * WIDTH, _HIDDEN)
        self.prompts = nn.Parameter(0.3 * torch.randn(len(PROMPTS), _HIDDEN))
        self.act = nn.Linear(_HIDDEN, len(SENTENCE_ACTS))
        nn.init.constant_(self.act.bias, -3.0)

    def forward(
        self, pieces: Tensor, owners: Tensor, marks: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Each word's state and tags, and the sentence's acts after each prompt."""
        members = (owners[:, None] == torch.arange(marks.shape[1])[:, None]).float()
        encoded = self.encoder(pieces, members.transpose(1, 2) @ self.mark(marks))
        states = members @ encoded / members.sum(2, keepdim=True).clamp(min=1)
        strongest = encoded.masked_fill(pieces[:, :, None] == 0, -1e4).amax(1)
        gist = self.gist(torch.cat([encoded[:, 0], strongest], 1))
        return states, self.tag(states), self.act(functional.gelu(gist[:, None] + self.prompts))


class Linker(nn.Module):
    """Knows a column only by its heading's meaning and its kind, so it fits any table."""

    def __init__(self) -> None:
        super().__init__()
        self.reach, self.gazes, self.match, self.sources = _REACH, _GAZES, _MATCH, len(SOURCES)
        self.dropout, self.span_dropout = nn.Dropout(0.1), SentenceDropout()
        self.span = nn.Linear(3 * WIDTH + SPAN_CLUES, _HIDDEN)
        # A span looks around it for the words that say which column it is about.
        self.query = nn.Linear(_HIDDEN, _GAZES * _MATCH)
        self.key = nn.Linear(WIDTH, _MATCH)
        self.nearness = nn.Parameter(
            -0.3 * torch.arange(-_REACH, _REACH + 1).abs().repeat(_GAZES, 1).T
        )
        self.around = nn.Linear(WIDTH, _HIDDEN)
        self.toward = nn.Linear(_HIDDEN, WIDTH)
        nn.init.zeros_(self.toward.weight)
        self.span_match = nn.Linear(_HIDDEN, _MATCH)
        self.span_hidden = nn.Linear(_HIDDEN, _HIDDEN)
        self.column = nn.Linear(WIDTH + TRAITS + COLUMN_CLUES, _HIDDEN)
        self.column_match = nn.Linear(_HIDDEN, _MATCH)
        self.column_hidden = nn.Linear(TRAITS + COLUMN_CLUES, _HIDDEN)
        self.meaning_match = nn.Linear(WIDTH, _MATCH, bias=False)
        evidence = (_GAZES + 2) * OVERLAPS + 4 + (1 + LINK_CLUES) * len(SOURCES)
        self.pair = nn.Linear(evidence + 2 * _MATCH, _HIDDEN)
        self.direct = nn.Linear(evidence, 1)
        self.slot_states = nn.Parameter(0.1 * torch.randn(3, _HIDDEN))
        self.deep = nn.Linear(_HIDDEN, _HIDDEN // 2)
        self.output = nn.Linear(_HIDDEN // 2, 2 + len(ROLES))
        self.span_role = nn.Linear(_HIDDEN, 1 + len(ROLES))

    def forward(
        self,
        states: Tensor,
        edges: Tensor,
        span_clues: Tensor,
        column_vectors: Tensor,
        column_traits: Tensor,
        overlaps: Tensor,
        links: Tensor,
        link_clues: Tensor,
        meanings: Tensor,
    ) -> tuple[Tensor, Tensor]:
        """For each link and state of its slot: its logit; and those of asking and of each role."""
        spans, sense, context, gazes = self._read_spans(states, edges, span_clues)
        span, column, source = links[:, 0], links[:, 1], links[:, 2]
        # Unit vectors are scaled up, to have components like those of the other inputs.
        columns = self.column(torch.cat([self.dropout(10 * column_vectors), column_traits], 1))
        headings, own_sense = column_vectors[column], sense[span]
        weights, overlap = gazes[span], overlaps[column]
        nearest = (overlap * (weights[:, -1:] > 0).transpose(1, 2)).amax(1, keepdim=True)
        nearby = torch.cat([weights @ overlap, nearest], 1)
        cosines = [
            (own_sense * headings).sum(1),
            (context[span] * headings).sum(1),
            (own_sense * meanings).sum(1),
            (meanings * headings).sum(1),
        ]
        clues = torch.cat([torch.ones_like(link_clues[:, :1]), link_clues], 1)
        by_source = functional.one_hot(source, self.sources)[:, :, None] * clues[:, None]
        evidence = 3 * torch.cat(
            [nearby.flatten(1), torch.stack(cosines, 1), by_source.flatten(1)], 1
        )
        span_match = self.span_match(spans)[span]
        matches = [
            span_match * self.column_match(functional.gelu(columns))[column],
            span_match * self.meaning_match(10 * meanings),
        ]
        hidden = self.pair(torch.cat([evidence, matches[0], matches[1]], 1))
        hidden = hidden + self.span_hidden(spans)[span] + self.column_hidden(column_traits)[column]
        hidden = functional.gelu(self.deep(functional.gelu(hidden[:, None] + self.slot_states)))
        output = self.output(hidden)
        return output[:, :, 0] + self.direct(evidence), output[:, :, 1:] + self.span_role(spans)[
            span, None
        ]

    def _read_spans(
        self, states: Tensor, edges: Tensor, clues: Tensor
    ) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        """Each span's state, its meaning and its context's, and how it weighs the words."""
        places = torch.arange(states.shape[1])
        first, last = edges[:, :, :1], edges[:, :, 1:]
        offsets = (places - first).clamp(max=0) + (places - last).clamp(min=0)
        inside = (offsets == 0) / (last - first + 1)
        mean = inside @ states
        ends = [(places == end).to(states.dtype) @ states for end in (first, last)]
        spans = self.span(
            torch.cat([self.span_dropout(torch.cat([mean, ends[0], ends[1]], 2)), clues], 2)
        )
        queries = self.query(functional.gelu(spans)).view(edges.shape[0], -1, self.match)
        scores = (queries @ self.key(states).transpose(1, 2)).view(
            edges.shape[0], edges.shape[1], self.gazes, -1
        )
        nearness = self.nearness[offsets.clamp(-self.reach, self.reach) + self.reach].transpose(
            2, 3
        )
        is_padding = (states.abs().sum(2) == 0)[:, None, None]
        gazes = (scores / self.match**0.5 + nearness).masked_fill(is_padding, -1e4).softmax(3)
        context = gazes[:, :, 0] @ states
        spans = functional.gelu(spans + self.around(context))
        toward = self.toward(spans)
        return (
            spans.flatten(0, 1),
            functional.normalize(mean + toward, dim=2).flatten(0, 1),
            functional.normalize(context + toward, dim=2).flatten(0, 1),
            torch.cat([gazes, inside[:, :, None]], 2).flatten(0, 1),
        )


class Network(nn.Module):
    """What is shipped: the same two, with calibrated probabilities for their logits."""

    def __init__(self, tagger: Tagger, linker: Linker, temperatures: dict[str, float]) -> None:
        super().__init__()
        self.tagger, self.linker = tagger, linker
        self.for_tags, self.for_acts, self.for_links, self.for_roles = (
            temperatures[output] for output in OUTPUTS
        )

    def encode(
        self, pieces: Tensor, owners: Tensor, marks: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        states, tags, acts = self.tagger(pieces, owners, marks)
        tags = torch.cat([(tags[:, :, :3] / self.for_tags).softmax(2), tags[:, :, 3:].sigmoid()], 2)
        return states, tags, (acts / self.for_acts).sigmoid()

    def link(
        self,
        states: Tensor,
        edges: Tensor,
        span_clues: Tensor,
        column_vectors: Tensor,
        column_traits: Tensor,
        overlaps: Tensor,
        links: Tensor,
        link_clues: Tensor,
        meanings: Tensor,
    ) -> tuple[Tensor, Tensor, Tensor]:
        logits, roles = self.linker(
            states, edges, span_clues, column_vectors, column_traits, overlaps,
            links, link_clues, meanings,
        )  # fmt: skip
        return (
            logits / self.for_links,
            (roles[:, :, 1:] / self.for_roles).softmax(2),
            roles[:, :, 0].sigmoid(),
        )
