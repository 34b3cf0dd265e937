"""No input makes the service, or the act notation, fail in an unplanned way."""

import subprocess
import sys
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from dialogue_core.act_reader import ActReader
from dialogue_core.acts import BARE_USER_KINDS, SYSTEM_KINDS, USER_KINDS, Act
from dialogue_core.domain_folder import load_domain
from dialogue_core.errors import InputError
from dialogue_core.notation import parse_short, to_json, to_short
from tests.servers import Service
from tests.service.calling import batch

DOMAIN = load_domain()
READER = ActReader(DOMAIN)
VALUED_USER_KINDS = ("inform", "deny", "confirm", "allow", "require", "drop", "drop.deny")

slots = st.sampled_from(list(DOMAIN.slots))
user_acts = st.one_of(
    st.builds(Act, st.sampled_from(BARE_USER_KINDS)),
    st.builds(Act, st.just("request"), slots),
    st.builds(Act, st.sampled_from(VALUED_USER_KINDS), slots, st.text()),
)
pieces = st.sampled_from([*USER_KINDS, *SYSTEM_KINDS, *DOMAIN.slots, "slot", "this", *'(),="\\ ;'])
almost_acts = st.lists(pieces | st.text(max_size=3)).map("".join)


@settings(max_examples=500)
@given(st.lists(user_acts))
def test_the_short_notation_carries_any_value(acts):
    assert parse_short(to_short(acts)) == to_json(acts)


@settings(max_examples=1000)
@given(almost_acts, st.sampled_from([READER.user_acts, READER.system_acts]))
def test_any_text_is_refused_or_read_for_good(text, read):
    with suppress(InputError):
        acts = read(text)
        assert to_json(read(to_short(acts))) == to_json(acts)


def written(kinds, names):
    values = st.sampled_from(
        ["thai", "north", "dontcare", "unheard of", *DOMAIN.catalogue.names[:2]]
    )
    return st.lists(st.builds(str.format, st.sampled_from(kinds), names, values), max_size=4)


USER_FORMS = [
    *BARE_USER_KINDS,
    "request({})",
    "contains({}={})",
    "lacks({}={})",
    "options({})",
    *("list", "count", "compare", "back", "pick(position=2)", "recall(position=1)"),
    *(kind + "({}={})" for kind in VALUED_USER_KINDS),
]
SYSTEM_FORMS = [
    *(kind + "({}={})" for kind in ("inform", "expl-conf", "impl-conf", "select", "canthelp")),
    *("request({})", "offer(name={1})", "canthelp.exception(name={1})", "inform(count={1})"),
    *("canthelp.missing_slot_value(slot={}, name={})", "canthelp", "reqmore", "bye", "canthear"),
]
guesses = st.fixed_dictionaries(
    {"acts": written(USER_FORMS, slots).map(" ".join), "score": st.floats(0, 1)}
)
turns = st.fixed_dictionaries(
    {"nbest": st.lists(guesses, max_size=3)},
    optional={"system_acts": written(SYSTEM_FORMS, slots).map(" ".join), "noise": st.floats(0, 1)},
)


@settings(max_examples=150)
@given(st.lists(turns, min_size=1, max_size=8))
def test_any_well_formed_dialogue_is_served(http, dialogue):
    for policy in ("default", "handcrafted", "rules"):
        session = http.post("/sessions", json={"policy": policy}).json()["session"]
        results = batch(http, [turn | {"session": session} for turn in dialogue])
        assert [result.get("turn", result) for result in results] == [*range(1, len(dialogue) + 1)]


def test_schemathesis_finds_no_crash_and_no_undocumented_answer(tmp_path):
    checks = (
        "not_a_server_error,status_code_conformance,content_type_conformance,"
        "response_schema_conformance"
    )
    with Service(tmp_path, training=True) as service:
        command = [sys.executable, "-m", "schemathesis.cli", "run", f"{service.url}/openapi.json"]
        command += ["--checks", checks, "--max-examples", "30", "--seed", "0"]
        command += ["--phases", "examples,coverage,fuzzing", "--suppress-health-check", "all"]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=600)
    assert done.returncode == 0, done.stdout + done.stderr
    assert service.log().count('"event":"request"') > 300
    assert '"level":"error"' not in service.log()
