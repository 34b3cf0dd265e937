"""The domains and conversations that the benchmarks use: real ones if there is data."""

from functools import cached_property
from pathlib import Path
from random import Random
from typing import Any

import msgspec
import tomli_w

from askback.evaluation.simulated import local_partner
from askback.public_data import DSTC2_CALLS, domain_or_stand_in, find_file
from askback.training.parser.corpora.cambridge import read_woz
from dialogue_core.acts import NAME, Acts
from dialogue_core.domain import Domain
from dialogue_core.domain_folder import CATALOGUE_FILE, DESCRIPTION_FILE
from dialogue_core.notation import to_json
from simulator_client.dstc.calls import read_calls
from simulator_client.environments import ENVIRONMENTS
from simulator_client.evaluation import play_fresh
from simulator_client.simulation import Simulation

BATCH_TURNS = 256

Body = dict[str, Any]


class Workload:
    def __init__(self, data: Path | None, scratch: Path, seconds: int, repeats: int) -> None:
        self.data = data
        self.scratch = scratch
        self.seconds = seconds
        self.repeats = range(repeats)
        self.domain = domain_or_stand_in(data, "CamRestaurants")

    @cached_property
    def conversations(self) -> dict[str, list[list[Body]]]:
        """As `nbest` turns, and as `text` turns that are too many for the parser to remember."""
        if self.data:
            calls = [call.turns for call in read_calls(find_file(self.data, DSTC2_CALLS), "dev")]
            lists = [[turn.slu for turn in call] for call in calls]
            typed = [*read_woz(self.data, "train"), *read_woz(self.data, "validate")]
            texts = [[turn.transcript for turn in each.dialogue] for each in typed]
        else:
            simulation = Simulation(self.domain, ENVIRONMENTS["pydial-3"])
            episodes = play_fresh(simulation, local_partner("handcrafted", self.domain), 512, 0)
            played = [episode.exchanges for episode in episodes]
            lists = [
                [[(to_json(g.acts), g.score) for g in x.heard.nbest] for x in p] for p in played
            ]
            texts = [[_spell_out(exchange.said.acts()) for exchange in p] for p in played]
        return {
            "nbest": [
                [{"nbest": [{"acts": a, "score": p} for a, p in t]} for t in c] for c in lists
            ],
            "text": [[{"text": text} for text in call] for call in texts],
        }

    def turns(self, kind: str = "nbest") -> list[tuple[str, Body]]:
        """Every conversation's first turn, then every second turn, and so on."""
        calls = self.conversations[kind]
        return [
            (f"PASS-{number}", call[position])
            for position in range(max(map(len, calls)))
            for number, call in enumerate(calls)
            if position < len(call)
        ]

    def requests(self, kind: str = "nbest") -> Path:
        return self.write(
            kind, [(f"/sessions/{name}/turn", body) for name, body in self.turns(kind)]
        )

    def batch_requests(self) -> Path:
        turns = [{"session": name, **body} for name, body in self.turns()]
        groups = [turns[i : i + BATCH_TURNS] for i in range(0, len(turns), BATCH_TURNS)]
        # Late in the list only a few long calls remain, and a batch would repeat their sessions.
        whole = [group for group in groups if len({t["session"] for t in group}) == BATCH_TURNS]
        return self.write("batches", [("/turns", {"turns": group}) for group in whole])

    def domain_folder(self, rows: int = 0) -> Path:
        """The domain, with its catalogue grown to `rows` by mixing the cells of real rows."""
        folder, items = self.scratch / f"domain-{rows}", _grown_items(self.domain, rows)
        folder.mkdir(exist_ok=True)
        description = tomli_w.dumps(msgspec.to_builtins(self.domain.description))
        (folder / DESCRIPTION_FILE).write_text(description, encoding="utf-8")
        (folder / CATALOGUE_FILE).write_bytes(msgspec.json.Encoder().encode_lines(items))
        return folder

    def write(self, name: str, requests: list[tuple[str, Body]]) -> Path:
        path = self.scratch / f"{name}.requests"
        path.write_bytes(
            b"".join(b"%b\t%b\n" % (p.encode(), msgspec.json.encode(b)) for p, b in requests)
        )
        return path


def _grown_items(domain: Domain, rows: int) -> list[dict[str, str | list[str]]]:
    items, random = list(map(domain.catalogue.item, range(domain.catalogue.size))), Random(0)
    originals = items.copy()
    for number in range(len(items), rows):
        mixed = {
            slot: cell for slot in domain.slots if (cell := random.choice(originals).get(slot))
        }
        items.append(mixed | {NAME: f"{mixed[NAME]} {number}"})
    return items


def _spell_out(acts: Acts) -> str:
    return " ".join(act.value or act.slot or act.kind for act in acts)
