from random import Random
from statistics import fmean

import pytest

from askback.public_data import DSTC2_CALLS, find_file, real_domain
from dialogue_core.domain_folder import load_domain
from dialogue_core.errors import InputError
from dialogue_engine.confusion import Confuser
from dialogue_engine.utterance import Utterance
from simulator_client.environments import find_environment
from simulator_client.noise.levenshtein import LevenshteinConfuser
from tests.talking import score, shipped


def error_rates(domain, environment, dialogues=3000):
    """How often the truth is missing from the top hypothesis, and from the top ten."""
    episodes = []
    score(shipped("handcrafted"), domain, environment, dialogues, on_episode=episodes.append)
    exchanges = [exchange for episode in episodes for exchange in episode.exchanges]
    return [
        100
        * fmean(
            set(x.said.acts()) not in [set(g.acts) for g in x.heard.nbest[:n]] for x in exchanges
        )
        for n in (1, 10)
    ]


@pytest.mark.parametrize(
    ("environment", "rates"),
    [
        ("dstc2-none", [0, 0]),
        ("dstc2-low", [29.02, 16.69]),
        ("dstc2-high", [36.98, 23.71]),
        ("dstc3-none", [0, 0]),
        ("dstc3-low", [16.17, 6.78]),
        ("dstc3-high", [31.22, 19.43]),
    ],
)
def test_error_rates_are_those_of_the_deep_q_papers_tables(environment, rates):
    domain = load_domain("tourist" if "dstc3" in environment else "restaurants")
    assert error_rates(domain, environment) == pytest.approx(rates, abs=0.8)


@pytest.mark.parametrize(
    ("environment", "rate"), [("ser-45", 45), ("pydial-3", 15), ("pydial-6", 30)]
)
def test_the_top_hypothesis_is_wrong_at_about_the_error_rate(environment, rate):
    assert error_rates(load_domain(), environment, 1000)[0] == pytest.approx(rate, abs=2.5)


def test_fitted_noise_errs_about_as_often_as_the_real_slu(data):
    environment = f"fitted:{find_file(data, DSTC2_CALLS)}#train"
    for name in ("CamRestaurants", "Laptops11"):
        top, anywhere = error_rates(real_domain(data, name), environment, 500)
        assert 30 < top < 50
        assert 15 < anywhere < top - 5


@pytest.mark.parametrize("confuser", [Confuser, LevenshteinConfuser])
def test_a_corruption_always_differs_and_is_never_a_goodbye(confuser):
    corrupt, random = confuser(load_domain()).corrupt, Random(0)
    for said in (Utterance("bye"), Utterance("request", (("phone", ""),))):
        heard = {corrupt(said, random) for _ in range(500)}
        assert said not in heard
        assert "bye" not in {utterance.intent for utterance in heard}


def test_levenshtein_confusions_favour_similar_spellings():
    other_value, random = LevenshteinConfuser(load_domain()).other_value, Random(0)
    heard = [other_value("area", "east", random) for _ in range(500)]
    assert max(set(heard), key=heard.count) == "west"
    assert len({other_value("food", "thai", random) for _ in range(500)}) == 6


def test_an_environment_file_changes_its_base(tmp_path):
    path = tmp_path / "chatty.toml"
    path.write_text('base = "pydial-3"\nerror_rate = 0.2\n[habits]\ncombine = [0.8, 1]\n')
    environment = find_environment(str(path))
    assert (environment.lists, environment.error_rate) == ("set1", 0.2)
    assert environment.habits == {"combine": [0.8, 1]}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("error_rate = 15", "error_rate"),
        ("eror_rate = 0.1", "eror_rate"),
        ("[habits]\ncombin = 1", "nearest known: combine"),
        ('base = "ser-16"', "ser-15"),
        ("[", "bad.toml"),
    ],
)
def test_a_bad_environment_file_names_the_cause(tmp_path, text, cause):
    (tmp_path / "bad.toml").write_text(text)
    with pytest.raises(InputError, match=cause):
        find_environment(str(tmp_path / "bad.toml"))
