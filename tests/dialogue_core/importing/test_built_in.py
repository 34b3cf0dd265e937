import pytest

from dialogue_core.domain_check import check_domain
from dialogue_core.domain_folder import load_domain


def sizes(domain):
    return {slot: len(domain.values(slot)) for slot in domain.informable}


def test_restaurants_has_the_sizes_of_dstc2():
    domain = load_domain("restaurants")
    assert sizes(domain) == {"name": 113, "area": 5, "food": 91, "pricerange": 3}
    assert domain.details == ("addr", "phone", "postcode", "signature", "description")
    assert 25 <= len(domain.catalogue.postings("food")) <= 30


def test_tourist_has_the_sizes_of_dstc3():
    domain = load_domain("tourist")
    assert sizes(domain) == {
        "name": 163, "type": 3, "area": 15, "food": 28, "near": 52, "pricerange": 4,
        "childrenallowed": 2, "hasinternet": 2, "hastv": 2,
    }  # fmt: skip
    assert domain.details == ("addr", "phone", "postcode", "price")
    assert domain.find_value("hastv", "true") == "yes"


@pytest.mark.parametrize("name", ["restaurants", "tourist"])
def test_a_built_in_domain_is_sound_and_says_that_it_is_fictional(name):
    domain = load_domain(name)
    assert check_domain(domain) == []
    assert "fictional" in domain.description.about
    assert all(phone.startswith("01632 960") for phone in domain.values("phone"))
