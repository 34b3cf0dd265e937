import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dialogue_core.act_reader import ActReader
from dialogue_core.acts import DONTCARE, NAME, THIS, Act
from dialogue_core.domain_folder import load_domain
from dialogue_core.notation import to_json, to_short
from dialogue_text.parsing import TextParser
from dialogue_text.wording import Wording
from tests.dialogue_text.catalogues import CLINICS, HOTELS, INNS, LAPTOPS, build

AWKWARD = build(
    "course",
    {"name": "name", "subject": "search", "band": "search", "mark": "search"},
    ("!!!", "C++", "$", "A+"),
    ("1984", "C#", "$$", "A-"),
    ("No", "C", "other", "none"),
    ("東京", "Ελληνικά", "1-2", "any"),
)
DOMAINS = [HOTELS, INNS, LAPTOPS, CLINICS, AWKWARD, *map(load_domain, ("restaurants", "tourist"))]
PARSER = TextParser(HOTELS)

VALUES = [(slot, value) for slot in HOTELS.informable for value in HOTELS.values(slot)]
PIECES = st.one_of(
    st.sampled_from(
        [
            "not",
            "or",
            "and",
            "any",
            "under",
            "the",
            "second",
            "one",
            "is",
            "it",
            "book",
            "from",
            "to",
            "3",
            "£90",
            "cheapest",
            "yes",
            "no",
            "👎",
        ]
    ),
    st.sampled_from([value for _, value in VALUES]),
    st.sampled_from([*map(Wording(HOTELS).label, HOTELS.slots), "nroth", "klingon", ",", "?"]),
    st.text(max_size=5),
)
TEXTS = st.lists(PIECES, max_size=30).map(" ".join)
SYSTEM = st.lists(
    st.builds(
        lambda kind, pair: Act(kind, *pair),
        st.sampled_from(["request", "expl-conf", "impl-conf", "select", "offer", "canthelp"]),
        st.sampled_from(VALUES),
    ),
    max_size=3,
).map(tuple)


@settings(max_examples=250)
@given(st.lists(st.tuples(TEXTS, st.floats(0, 1)), max_size=3), SYSTEM)
def test_any_text_gives_a_valid_nbest_list(alternatives, system):
    nbest = PARSER.parse(alternatives, system)
    scores = [guess.score for guess in nbest]
    assert scores == sorted(scores, reverse=True)
    assert all(score > 0 for score in scores)
    assert sum(scores) <= min(1, sum(score for _, score in alternatives)) + 1e-9
    assert len({frozenset(guess.acts) for guess in nbest}) == len(nbest) <= 10
    for guess in nbest:
        assert ActReader(HOTELS).user_acts(to_json(guess.acts)) == guess.acts


@given(st.lists(st.sampled_from([value for _, value in VALUES]), max_size=5), SYSTEM)
def test_shouting_and_spacing_do_not_matter(words, system):
    shouted, plain = "  ".join(words).upper(), " ".join(words).lower()
    readings = [PARSER.parse([(text, 1.0)], system) for text in (shouted, plain)]
    assert len({tuple((to_short(g.acts).lower(), g.score) for g in each) for each in readings}) == 1


@pytest.mark.parametrize("domain", DOMAINS)
def test_every_button_parses_back_to_its_value(domain):
    parser, wording = TextParser(domain), Wording(domain)
    for slot in domain.informable:
        for value in (*domain.values(slot), DONTCARE):
            nbest = parser.parse([(wording.option(slot, value), 1.0)], (Act("request", slot),))
            expected = Act("inform", THIS if value == DONTCARE else slot, value)
            assert [(guess.acts, guess.score) for guess in nbest] == [((expected,), 1)]


@given(st.sampled_from(DOMAINS), st.data())
def test_an_offer_states_the_name_and_every_value(domain, data):
    row = data.draw(st.integers(0, domain.catalogue.size - 1))
    slots = data.draw(st.sets(st.sampled_from([slot for slot in domain.slots if slot != NAME])))
    columns = domain.catalogue.columns
    acts = [Act("offer", NAME, domain.catalogue.names[row])]
    acts += [Act("inform", slot, value) for slot in sorted(slots) for value in columns[slot][row]]
    text = Wording(domain).say(tuple(acts))
    assert all(act.value in text for act in acts if not domain.is_yes_no(act.slot))
