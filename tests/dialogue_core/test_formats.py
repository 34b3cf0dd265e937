import pytest

from dialogue_core.errors import InputError
from dialogue_core.formats import Format, NewerFormatError

THIRD = Format(lambda text: text + " 1to2", lambda text: text + " 2to3")


def test_each_older_format_takes_the_upgrades_that_follow_it():
    assert [THIRD.upgrade("x", number) for number in (1, 2, 3)] == ["x 1to2 2to3", "x 2to3", "x"]


def test_a_newer_format_is_refused():
    with pytest.raises(NewerFormatError, match="format 4; this one reads up to 3"):
        THIRD.upgrade("x", 4)


@pytest.mark.parametrize("number", [0, -1, "1", 1.0, True, None])
def test_a_format_is_a_whole_number(number):
    with pytest.raises(InputError, match="whole number"):
        THIRD.upgrade("x", number)
