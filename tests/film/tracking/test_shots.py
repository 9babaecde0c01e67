import cv2
import numpy as np
import pytest
from films import backdrop, panning, write_film

from kinescribe.film.media.cache import Cache
from kinescribe.film.media.frames import Film
from kinescribe.film.media.stills import Stills
from kinescribe.film.tracking.scan import scan
from kinescribe.film.tracking.shots import Thumbnail, find_boundaries
from kinescribe.progress import silent


def boundaries(pictures):
    small = [cv2.resize(picture, (160, 90), interpolation=cv2.INTER_AREA) for picture in pictures]
    return [
        round(time * 24) for time in find_boundaries([Thumbnail(n / 24, picture) for n, picture in enumerate(small)])
    ]


def test_cuts_are_found_to_the_frame_even_two_frames_apart():
    assert boundaries(panning(1, 30) + panning(2, 2) + panning(3, 3) + panning(4, 30)) == [30, 32, 35]


def test_a_cut_between_grey_shots_with_one_histogram_is_found():
    grey = [cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB) for picture in panning(1, 20)]
    assert boundaries(grey + [picture[::-1] for picture in grey]) == [20]


def test_a_caption_that_outlasts_a_cut_does_not_hide_it():
    pictures = panning(1, 20) + panning(2, 20)
    for picture in pictures:
        picture[130:] = backdrop(9)[130:]
    assert boundaries(pictures) == [20]


def test_a_fast_pan_a_flash_and_dimmed_lights_are_not_cuts():
    assert boundaries(panning(1, 60, speed=14)) == []
    pictures = panning(2, 60)
    pictures[15] = pictures[16] = np.full_like(pictures[0], 255)
    assert boundaries(pictures[:40] + [picture // 3 for picture in pictures[40:]]) == []


@pytest.mark.parametrize("length", [6, 18, 40])
@pytest.mark.parametrize("kind", ["dissolve", "fade", "wipe"])
def test_a_gradual_transition_is_one_boundary_within_it(kind, length):
    old, new = backdrop(1), backdrop(2)
    mixes = {
        "dissolve": lambda part: old * (1 - part) + new * part,
        "fade": lambda part: old * max(1 - 2.2 * part, 0) + new * max(2.2 * part - 1.2, 0),
        "wipe": lambda part: np.where(np.arange(320)[:, None] < 320 * part, new, old),
    }
    between = [mixes[kind](part).astype(np.uint8) for part in np.linspace(0, 1, length)]
    (found,) = boundaries([old] * 50 + between + [new] * 50)
    assert 50 <= found <= 50 + length


class Blind:
    """A detector that finds nothing, and is interrupted after so many frames."""

    digest = "blind"

    def __init__(self, patience=np.inf):
        self.calls, self.patience = 0, patience

    def __call__(self, picture):
        self.calls += 1
        if self.calls > self.patience:
            raise KeyboardInterrupt
        return np.zeros((0, 5))


def test_an_interrupted_scan_resumes_with_the_same_result(tmp_path):
    shots = [panning(seed, count) for seed, count in enumerate([179, 2, 179, 60])]
    film = Film(write_film(tmp_path / "film.mp4", [picture for shot in shots for picture in shot], 6))
    whole = scan(film, Blind(), Stills(film), Cache("whole", tmp_path), silent)
    assert whole.boundaries == pytest.approx([179 / 6, 181 / 6, 60], abs=1e-3)
    cache = Cache("parts", tmp_path)
    with pytest.raises(KeyboardInterrupt):
        scan(film, Blind(patience=400), Stills(film), cache, silent)
    assert scan(film, Blind(patience=80), Stills(film), cache, silent) == whole
    assert scan(film, Blind(patience=0), Stills(film), cache, silent) == whole
    for entry in cache.folder.iterdir():
        entry.write_bytes(entry.read_bytes()[:40])
    assert scan(film, Blind(), Stills(film), cache, silent) == whole


def test_heads_are_looked_for_once_a_second_until_something_moves(tmp_path):
    pictures = [panning(1, 1)[0].copy() for _ in range(24)]
    for step, picture in enumerate(pictures[12:]):
        picture[80:90, 20 + 4 * step : 30 + 4 * step] = 255 * (picture.mean() < 128)  # as small as a head can be
    film, detector = Film(write_film(tmp_path / "film.mp4", pictures, 6)), Blind()
    assert len(scan(film, detector, Stills(film), Cache("film", tmp_path), silent).samples) == 24
    assert detector.calls == 2 + 12
