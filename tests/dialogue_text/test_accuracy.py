import pytest

from dialogue_core.importing.draft import import_domain
from dialogue_core.notation import parse_short
from simulator_client.dstc.calls import Call, CallTurn, read_calls
from simulator_client.dstc.parser_scores import act_f1
from tests.dialogue_text.catalogues import HOTELS


def test_f1_counts_acts_across_turns():
    labelled = [
        ("cheap, north", "inform(pricerange=cheap)"),
        ("asdf", "request(phone) request(addr)"),
        ("yes", "inform(wifi=1)"),
    ]
    turns = [
        CallTurn(parse_short("request(wifi)"), [], [], text, parse_short(acts), {}, "none", [])
        for text, acts in labelled
    ]
    # Two of the three parsed acts are right, out of four labelled ones.
    assert act_f1(HOTELS, [Call("call", turns)]) == pytest.approx(2 * 2 / (3 + 4))


@pytest.mark.parametrize(
    ("ontology", "venues", "calls", "split", "least"),
    [
        ("ontology_dstc2.json", "pydial/CamRestaurants-dbase.db", "dstc2_traindev", "dev", 0.97),
        ("ontology_dstc3.json", "dstc/dbase_dstc3.json", "dstc3_seed", None, 0.87),
    ],
)
def test_real_transcripts(data, ontology, venues, calls, split, least):
    domain = import_domain([data / "dstc" / ontology, data / venues], "venues")
    assert act_f1(domain, read_calls(data / "dstc" / f"{calls}.tar.xz", split)) >= least
