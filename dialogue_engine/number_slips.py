"""How numbers, dates and times are misheard."""

from contextlib import suppress
from random import Random

from dialogue_core.scales import Scale

_TEENS = {10 + digit: 10 * digit for digit in range(3, 10)}
_SOUND_ALIKES = _TEENS | {tens: teen for teen, tens in _TEENS.items()}


def slip_of(scale: Scale, value: str, random: Random) -> str:
    """Fifteen for fifty, a zero more or less, or a near neighbour."""
    number = scale.read(value)
    if number is None:
        return value
    if ":" in value:
        guesses = [(number + minutes) % (24 * 60) for minutes in (-60, -35, 35, 60)]
    elif value.replace(".", "", 1).isdecimal():
        step = 10 ** (len(str(int(number))) - 1)
        guesses = [number * 10, number / 10, number + step, abs(number - step)]
        for size in (1, 10, 100, 1000):
            if number / size in _SOUND_ALIKES:
                guesses += [_SOUND_ALIKES[int(number / size)] * size] * 4
    else:
        guesses = [abs(number + step) for step in (-2, -1, 1, 2)]
    with suppress(IndexError, ValueError):  # Past the end of the scale.
        return scale.write(random.choice(guesses))
    return value
