from films import card, write_film

from kinescribe.film.media.cache import Cache
from kinescribe.film.media.frames import Film
from kinescribe.film.media.stills import Stills
from kinescribe.film.media.subtitles import Line
from kinescribe.film.perceive import ocr
from kinescribe.film.perceive.ocr import TextLine
from kinescribe.film.perceive.titles import EVERY, find_titles
from kinescribe.progress import silent

MIDDLE, BELOW, FOOT = (0.3, 0.4, 0.7, 0.48), (0.3, 0.5, 0.7, 0.58), (0.2, 0.85, 0.8, 0.92)


def shown(text, start, frames, box=MIDDLE, score=0.99):
    return [TextLine(start + step * EVERY, text, score, box, True) for step in range(frames)]


def titles(*readings, said=()):
    together = sorted((reading for group in readings for reading in group), key=lambda reading: reading.time)
    return [title.text for title in find_titles(together, [0, 10, 20, 30], 40, said)]


def test_lines_are_read_in_order_and_once():
    assert titles(shown("later", 0, 4, BELOW), shown("Forty years", 0, 4)) == ["Forty years later"]


def test_titles_in_one_place_are_kept_apart():
    assert titles(shown("Day 1", 0, 3), shown("Day 2", 3 * EVERY, 3), shown("Paris", 6 * EVERY, 3)) == [
        "Day 1",
        "Day 2",
        "Paris",
    ]


def test_text_that_frames_disagree_on_or_that_is_half_legible_is_not_read():
    assert titles(shown("EXIT", 0, 1), shown("EXII", EVERY, 1)) == []
    assert titles(shown("Supported by", 0, 4), shown("the Neth3rl", 0, 4, BELOW, score=0.6)) == []


def test_a_logo_or_a_running_clock_is_not_read_but_a_title_beside_it_is():
    clock = [TextLine(step * EVERY, f"TC 00:{step:02}", 0.99, FOOT, True) for step in range(60)]
    assert titles(clock, shown("Channel Four", 0, 60, (0.7, 0.05, 0.95, 0.12)), shown("The End", 0, 3)) == ["The End"]


def test_burnt_in_subtitles_are_not_read_out():
    assert titles(shown("How are you?", 1, 3, FOOT), said=[Line(1, 3, "How are you?")]) == []


def test_a_frame_between_two_that_read_alike_is_not_read_and_a_title_keeps_its_times(tmp_path, monkeypatch):
    shown = [""] * 3 + ["Amsterdam"] * 6 + [""] * 3
    film, read = Film(write_film(tmp_path / "film.mp4", list(map(card, shown)), 4)), []
    real = ocr._read
    monkeypatch.setattr(ocr, "_read", lambda *job: read.append(job[1]) or real(*job))
    found = ocr.read_text(Stills(film), [place / 4 for place in range(12)], Cache("film", tmp_path), silent)
    assert [(line.time * 4, line.text) for line in found] == [(place, "Amsterdam") for place in range(3, 9)]
    assert sorted(time * 4 for time in read) == [0, 2, 3, 4, 6, 8, 9, 10, 11]
