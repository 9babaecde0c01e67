from fractions import Fraction

import av
import numpy as np
import pytest
from films import backdrop, panning, write_film

from kinescribe import InputError
from kinescribe.film.media.frames import Film


def numbered(count):
    """Each frame's brightness gives its number."""
    grain = np.random.default_rng(0).integers(-15, 16, (count, 128, 192, 1)).repeat(3, 3)
    return list((grain + 20 + 3 * np.arange(count)[:, None, None, None]).astype(np.uint8))


def number_of(frame):
    return round((frame.picture().mean() - 19.5) / 3)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".mov", ".webm", ".avi", ".ts", ".mpg", ".flv", ".h264"])
def test_every_container_gives_every_frame_at_its_time(tmp_path, suffix):
    film = Film(write_film(tmp_path / f"film{suffix}", numbered(60), 25))
    assert [frame.time for frame in film.frames()] == pytest.approx(np.arange(60) / 25, abs=0.002)
    assert film.missing_after(60 / 25) is None
    assert [number_of(frame) for _, frame in film.frames_at([0.0, 0.12, 1.6, 2.36])] == [0, 3, 40, 59]


def test_times_at_24000_over_1001_do_not_drift(tmp_path):
    film = Film(write_film(tmp_path / "film.mp4", numbered(2) * 300, Fraction(24000, 1001)))
    assert list(film.frames())[-1].time == pytest.approx(599 * 1001 / 24000, abs=1e-5)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".ts"])
def test_a_variable_rate_and_a_late_start_count_from_the_first_frame(tmp_path, suffix):
    times = 7.5 + np.concatenate([np.arange(20) / 50, 0.4 + np.arange(20) / 5])
    film = Film(write_film(tmp_path / f"film{suffix}", numbered(40), times=times))
    assert [frame.time for frame in film.frames()] == pytest.approx(times - 7.5, abs=0.002)
    assert film.missing_after(times[-1] - 7.5 + 1 / film.fps) is None


def test_a_frame_that_stays_up_is_seen_until_the_next(tmp_path):
    film = Film(write_film(tmp_path / "slides.mkv", numbered(3), times=[0, 40, 45]))
    assert [number_of(frame) for _, frame in film.frames_at([0, 39, 40, 43, 45])] == [0, 0, 1, 1, 2]


def test_joined_broadcast_streams_run_on_one_clock(tmp_path):
    part = write_film(tmp_path / "part.ts", numbered(50), 25).read_bytes()
    (tmp_path / "film.ts").write_bytes(part * 2)
    times = [frame.time for frame in Film(tmp_path / "film.ts").frames()]
    assert times == pytest.approx(np.arange(100) / 25, abs=0.002)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_a_rotation_flag_turns_the_picture_upright(tmp_path, turns):
    upright = backdrop(1)
    stored = np.ascontiguousarray(np.rot90(upright, -turns))
    film = Film(write_film(tmp_path / "phone.mp4", [stored] * 3, rotation=90 * turns))
    assert film.aspect == pytest.approx(16 / 9)
    assert abs(next(film.frames()).picture().astype(int) - upright).mean() < 12


def test_wide_pixels_are_made_square(tmp_path):
    film = Film(write_film(tmp_path / "dvd.mkv", [backdrop(1, 240, 180)] * 3, pixel_aspect=Fraction(4, 3)))
    assert next(film.frames()).picture().shape == (180, 320, 3)


@pytest.mark.parametrize("suffix", [".mp4", ".mkv", ".avi", ".flv"])
def test_a_cut_off_film_gives_what_it_has_and_says_what_is_missing(tmp_path, suffix):
    options = {"movflags": "faststart"} if suffix == ".mp4" else None
    path = write_film(tmp_path / f"film{suffix}", panning(1, 144), options=options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    film = Film(path)
    end = list(film.frames())[-1].time
    assert 1 < end < 5
    assert film.missing_after(end) == pytest.approx(6, abs=0.2)


def test_one_frame_is_a_still_picture(tmp_path):
    with pytest.raises(InputError, match="still picture"):
        Film(write_film(tmp_path / "still.mp4", numbered(1)))


def test_a_playlist_cannot_make_another_file_be_read(tmp_path):
    write_film(tmp_path / "other.mp4", numbered(5))
    (tmp_path / "film.mp4").write_text("ffconcat version 1.0\nfile other.mp4\n")
    with pytest.raises(InputError, match="not a film"):
        Film(tmp_path / "film.mp4")


def test_a_film_past_the_limit_is_refused_before_it_is_read(tmp_path):
    with pytest.raises(InputError, match="limit of 6 hours"):
        Film(write_film(tmp_path / "long.mkv", numbered(3), times=[0, 1, 7 * 3600]))


@pytest.mark.parametrize(("matrix", "coded", "error"), [("YCgCo", (112, 100, 184), 4), ("ICtCp", (112, 100, 173), 12)])
def test_a_colour_matrix_that_the_scaler_lacks_is_read(tmp_path, matrix, coded, error):
    planes = np.tile(np.uint8(coded)[:, None, None], (1, 48, 64))
    with av.open(tmp_path / "film.mkv", "w") as container:
        stream = container.add_stream("ffv1", 25, width=64, height=48, pix_fmt="yuv444p")
        stream.codec_context.colorspace = {"YCgCo": 8, "ICtCp": 14}[matrix]
        for _ in range(3):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, "yuv444p")))
        container.mux(stream.encode())
    picture = next(Film(tmp_path / "film.mkv").frames()).picture(32 * 24)
    assert picture.shape == (24, 32, 3)
    assert picture[12, 16].tolist() == pytest.approx([207, 80, 80] if matrix == "YCgCo" else [192, 94, 53], abs=error)
