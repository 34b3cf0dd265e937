import pytest

from dialogue_core.description import Description, Slot
from dialogue_core.domain import Domain
from dialogue_core.domain_check import check_domain


def findings(cells=("north", "south", "north"), **area):
    slots = {"name": Slot("name"), "area": Slot("search", **area), "phone": Slot("detail")}
    rows = [{"name": f"Inn {n}", "area": cell, "phone": "1"} for n, cell in enumerate(cells)]
    return [str(finding) for finding in check_domain(Domain(Description(1, "inns", slots), rows))]


@pytest.mark.parametrize(
    "sound",
    [
        {"synonyms": {"North": ["up"], "east": ["right"]}, "values": ["east"]},
        {"phrase": "{value}-side {noun}"},
        {"cells": ["yes", "no"], "phrase": "central {noun}"},
        {"cells": ["hotel", "hostel"] * 2},
        {"cells": ["zone 11", "zone 12", "zone 1.1", "zone 11"]},
    ],
)
def test_a_sound_domain_has_no_findings(sound):
    assert findings(**sound) == []


@pytest.mark.parametrize(
    ("mistake", "start"),
    [
        ({"synonyms": {"nort": ["up"]}}, "error: area: synonyms for an unknown value 'nort'"),
        ({"synonyms": {"north": ["up"], "south": ["Up"]}}, "error: area: the synonym 'Up'"),
        ({"synonyms": {"north": ["south"]}}, "error: area: the synonym 'south'"),
        ({"synonyms": {"north": [" "]}}, "error: area: 'north' has an empty synonym"),
        ({"phrase": "in the"}, "error: area: the phrase 'in the' lacks {value}"),
        ({"phrase": "{value} {area}"}, "error: area: the phrase '{value} {area}' may have"),
        ({"cells": ["yes", "no"], "phrase": "is {value}"}, "error: area: the phrase 'is {value}'"),
        ({"cells": [None, None], "values": ["north"]}, "error: area: no item has a value"),
        ({"cells": ["dontcare", "north"]}, "error: area: the value 'dontcare' is reserved"),
        ({"cells": ["north", "north"]}, "warning: area: it has only one value"),
        ({"cells": list("abcdef")}, "warning: area: every item has its own value"),
        ({"cells": ["centre", "center", "centre"]}, "warning: area: these may be one value"),
        ({"cells": ["Café-bar", "cafe bar"]}, "warning: area: these may be one value"),
        ({"unit": "kg"}, 'error: area: unit needs type = "number"'),
        ({"ordered": True}, "error: area: ordered needs values"),
        ({"type": "date"}, "error: area: no value has a place on its scale"),
        ({"type": "number", "cells": ["1 TB", "8 GB"]}, "error: area: its values are in different"),
        ({"type": "number", "cells": ["1", "ask"]}, "warning: area: these have no place"),
        ({"ordered": True, "values": ["north", "east"]}, "warning: area: these have no place"),
        ({"direction": "to"}, 'warning: area: no slot has direction = "from"'),
        ({"aliases": ["Phone"]}, "warning: phone: 'phone' also means the slot area"),
    ],
)
def test_a_mistake_is_found(mistake, start):
    (finding,) = findings(**mistake)
    assert finding.startswith(start)


def test_doubtful_rows_are_found(imported):
    domain = imported("name,area\nElm,north\nElm,south\nNew this year\nOak,north\n")
    repeated, bare = (finding.text for finding in check_domain(domain))
    assert repeated == "several items share a name: 'Elm'"
    assert bare.endswith("may not be items: 'New this year'")
