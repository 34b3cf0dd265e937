"""A domain's files change between turns."""

import json
import re
import shutil

import msgspec
import pytest

from dialogue_core.act_reader import ActReader
from dialogue_core.domain_folder import BUILT_IN, load_domain
from dialogue_core.notation import JsonAct
from dialogue_core.truth import is_true
from tests.servers import Service, wait_for
from tests.service.calling import events, say

ORIGINAL = BUILT_IN / "restaurants"
ITEMS = list(map(json.loads, (ORIGINAL / "catalogue.jsonl").read_text().splitlines()))
DESCRIPTION = (ORIGINAL / "domain.toml").read_text()
WISHES = "inform(food=italian) inform(area=north) inform(pricerange=expensive)"
POLICIES = ("default", "handcrafted", "rules")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return shutil.copytree(ORIGINAL, tmp_path_factory.mktemp("domain") / "restaurants")


@pytest.fixture(scope="module")
def service(folder):
    with Service(folder.parent, domain=folder) as service:
        yield service


@pytest.fixture
def edit(service, folder):
    def write(items=ITEMS, description=DESCRIPTION):
        (folder / "catalogue.jsonl").write_text("\n".join(map(json.dumps, items)))
        (folder / "domain.toml").write_text(description)
        domain = load_domain(folder)
        wait_for(lambda: service.http.get("/domains").json()[0]["revision"] == domain.revision)
        return domain

    write()
    return write


def new_phones(edit):
    return edit([item | {"phone": f"555 {n}"} for n, item in enumerate(reversed(ITEMS))])


def no_such_venue(edit):
    return edit([item for item in ITEMS if (item["food"], item["area"]) != ("italian", "north")])


def no_such_slot(edit):
    items = [{k: v for k, v in item.items() if k not in ("area", "phone")} for item in ITEMS]
    return edit(items, re.sub(r"(?ms)^\[slots\.(area|phone)\b.*?(?=^\[|\Z)", "", DESCRIPTION))


@pytest.mark.parametrize("change", [new_phones, no_such_venue, no_such_slot])
def test_replies_are_true_of_the_new_catalogue(service, session, edit, change):
    http = service.http
    follow_ups = ("repeat", "request(addr)", "reqalts", "affirm", "hello")
    talks = {f"{session}-{p}-{acts}": (p, acts) for p in POLICIES for acts in follow_ups}
    last = {}
    for name, (policy, _) in talks.items():
        for acts in (WISHES, WISHES, "request(phone)"):
            last[name] = say(http, name, acts, policy=policy)
    assert all(reply["item"] for reply in last.values())

    domain = change(edit)
    rows = list(map(domain.catalogue.item, range(domain.catalogue.size)))
    for name, (policy, first) in talks.items():
        assert say(http, name, "request(phone)", policy=policy, turn=3) == last[name]
        for acts in (first, "request(addr)"):
            reply = say(http, name, acts, explain=True)
            said = ActReader(domain).system_acts(msgspec.convert(reply["acts"], list[JsonAct]))
            assert is_true(domain.catalogue, said)
            assert reply["item"] in (None, *rows)
            assert "italian" in reply["belief"]["goals"]["food"]


def test_a_broken_edit_is_logged_while_the_old_catalogue_serves(service, folder, session, edit):
    (folder / "catalogue.jsonl").write_text('{"name": ')
    (line,) = wait_for(lambda: events(service, "a domain is rejected"))
    assert "line 1" in line["cause"]
    assert say(service.http, session, f"inform(name={ITEMS[1]['name']})")["item"] == ITEMS[1]
    edit(ITEMS[:50])
    assert service.http.get("/domains").json()[0]["items"] == 50
