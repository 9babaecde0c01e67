"""A film's movement cues, as `describe` gives them, without the wait for its other sentences."""

from pathlib import Path

from kinescribe import Description
from kinescribe.film.describe_film import describe_film
from kinescribe.film.perceive.pose.perceiver import PosePerceiver
from kinescribe.progress import silent


def movements_in(film: Path) -> Description:
    return describe_film(film, [PosePerceiver()], None, None, None, None, None, None, silent)
