from pathlib import Path

import pytest
from hypothesis import settings
from takes import perform, style

from kinescribe.performer import gaits, gestures, moves, to_bvh

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def motion_data():
    folder = Path(__file__).parents[2] / "shared" / "data" / "motion"
    if not folder.is_dir():
        pytest.skip("needs the motion sets in ../shared/data/motion")
    return folder


@pytest.fixture(scope="session")
def routine():
    """A left wave, a walk and a right kick."""
    return perform(
        gestures.wave(style(1), "left", 3), gaits.walk(style(2), 4, speed=1.3), moves.kick(style(3), "right")
    )


@pytest.fixture
def bvh(routine, tmp_path):
    path = tmp_path / "take.bvh"
    path.write_text(to_bvh(routine))
    return path
