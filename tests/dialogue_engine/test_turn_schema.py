import re

import httpx
import jsonschema
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from askback import Assistant
from dialogue_core.description import Slot
from dialogue_core.errors import InputError
from dialogue_engine.turn_schema import MOST_LISTED_VALUES
from tests.dialogue_text.catalogues import build
from tests.shopping import HOTELS

TRAINS = build(
    "train",
    {"name": "name", "to": "search", "leaves": Slot("filter", "time"), "wifi": "filter"},
    *((f"T{n}", f"Stop {n}", f"{n % 24:02}:15", "yes" if n % 2 else "no") for n in range(900)),
)
ASSISTANTS = [Assistant(domain) for domain in (HOTELS, TRAINS, "restaurants")]


def instances(schema):
    """Covers just the keywords that the schema uses. Each instance is validated as well."""
    if "anyOf" in schema:
        return st.one_of(map(instances, schema["anyOf"]))
    if "enum" in schema:
        return st.sampled_from(schema["enum"])
    match schema["type"]:
        case "object":
            return st.fixed_dictionaries({k: instances(v) for k, v in schema["properties"].items()})
        case "array":
            return st.lists(
                instances(schema["items"]), min_size=schema.get("minItems", 0), max_size=4
            )
        case "integer":
            return st.integers(schema["minimum"], schema["maximum"])
        case "number":
            return st.floats(schema["minimum"], schema["maximum"]) | st.just(schema["maximum"])
    texts = st.from_regex(re.sub(r"\$$", r"\\Z", schema["pattern"]))
    return texts.filter(lambda text: len(text) <= schema.get("maxLength", 99))


def parts(schema):
    yield schema
    inner = [*schema.get("anyOf", ()), *schema.get("properties", {}).values(), schema.get("items")]
    for each in filter(None, inner):
        yield from parts(each)


@pytest.mark.parametrize("assistant", ASSISTANTS)
def test_whatever_fits_the_schema_is_accepted(assistant):
    schema = assistant.schema()
    validator = jsonschema.Draft202012Validator(schema)
    validator.check_schema(schema)

    @settings(max_examples=120)
    @given(st.lists(instances(schema), min_size=1, max_size=3))
    def talk(turns):
        conversation = assistant.start()
        for turn in turns:
            validator.validate(turn)
            assert conversation.turn(**turn).text

    talk()


@pytest.mark.parametrize("assistant", ASSISTANTS)
def test_it_keeps_to_what_strict_structured_output_takes(assistant):
    every = list(parts(assistant.schema()))
    for part in every:
        assert part.keys().isdisjoint({"oneOf", "allOf", "not", "prefixItems", "const", "$ref"})
        if part.get("type") == "object":
            assert (part["required"], part["additionalProperties"]) == (
                [*part["properties"]],
                False,
            )
    assert sum(len(part.get("enum", ())) for part in every) < MOST_LISTED_VALUES + 200


@pytest.mark.parametrize(
    "act",
    [
        {"act": "inform", "slot": "area", "value": "moon"},
        {"act": "at-most", "slot": "opens", "value": "2027-02-30"},
        {"act": "lowest", "slot": "area"},
        {"act": "want", "value": " "},
    ],
)
def test_it_rules_out_what_makes_no_sense(act):
    validator = jsonschema.Draft202012Validator(ASSISTANTS[0].schema())
    assert not validator.is_valid({"nbest": [{"acts": [act], "score": 1}]})


def test_an_act_is_written_one_way_or_the_other():
    both = {"act": "inform", "slots": [["area", "beach"]], "slot": "stars", "value": "3"}
    with pytest.raises(InputError, match="either slots"):
        ASSISTANTS[0].start().turn(nbest=[{"acts": [both]}])


def test_the_service_gives_it_and_takes_its_instances(service_url):
    schema = httpx.get(f"{service_url}/domains/restaurants/schema").json()
    acts = [
        {"act": "inform", "slot": "food", "value": "thai"},
        {"act": "lowest", "slot": "pricerange"},
        {"act": "want", "value": "mit Terrasse"},
        {"act": "list", "value": 2},
    ]
    turn = {"nbest": [{"acts": acts, "score": 1}]}
    jsonschema.validate(turn, schema)
    reply = httpx.post(f"{service_url}/sessions/by-schema/turn", json=turn).json()
    assert [item["food"] for item in reply["items"]] == ["thai", "thai"]
    assert reply["ignored"] == ["mit Terrasse"]
    assert httpx.get(f"{service_url}/domains/nowhere/schema").status_code == 404
