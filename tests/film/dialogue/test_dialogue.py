"""Finding dialogue, in films with several kinds of track."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from av.stream import Disposition
from masters import RATE, blu_ray_pictures, speech, tone, write_master

import kinescribe
from kinescribe.film.dialogue.finding import find_dialogue
from kinescribe.film.dialogue.vad import CACHE_KEY, Speech
from kinescribe.film.media.cache import Cache
from kinescribe.film.media.frames import Film
from kinescribe.film.media.sound import Sound
from kinescribe.film.media.subtitles import Line
from kinescribe.progress import silent
from kinescribe.storage.files import sha256_of


def dialogue_of(path, *times):
    film, lines = Film(Path(path)), [Line(*span, "Hello.") for span in times]
    return find_dialogue(film, film.measured_length(), lines or None, Cache(sha256_of(film.path)), silent)


def about(*spans):
    return [pytest.approx(span, abs=0.25) for span in spans]


@pytest.mark.parametrize(
    ("name", "timecode", "rate", "origin"),
    [
        ("a.mov", "01:00:00;00", Fraction(30000, 1001), 3600),
        ("a.mp4", "01:00:00:00", Fraction(24000, 1001), 3600),
        ("a.mxf", "10:00:00:00", 25, 36000),
        ("a.mkv", "09:59:58:10", 25, 35998.4),
    ],
)
def test_subtitles_may_count_from_the_timecode_or_from_zero(tmp_path, name, timecode, rate, origin):
    film, times = write_master(tmp_path / name, timecode=timecode, rate=rate), [(1, 2), (4, 7.5)]
    late = np.add(times, origin).tolist()
    found = dialogue_of(film, *late)
    assert (found.spans, found.note) == (times, f"dialogue from the subtitles, timed from {timecode}")
    assert dialogue_of(film, (0, 0.3), *late).spans == times
    assert dialogue_of(film, *times).spans == times
    assert dialogue_of(film, *times, *late, (origin + 8, origin + 9)).spans == times  # a whole film's, for its opening


def test_the_sound_settles_which_clock_the_subtitles_use(tmp_path):
    film = write_master(tmp_path / "a.mov", [(speech(4), {})], timecode="00:00:03:00")
    assert dialogue_of(film, (4, 6.1)).spans == dialogue_of(film, (7, 9.1)).spans == [(4, 6.1)]
    slowed = write_master(tmp_path / "b.mov", [(speech(1), {})], timecode="01:00:00:00", rate=Fraction(24000, 1001))
    assert dialogue_of(slowed, (3604.6, 3606.7)).spans == [(1, 3.1)]


@pytest.fixture(scope="module")
def talk(tmp_path_factory):
    return write_master(tmp_path_factory.mktemp("talk") / "a.mkv", [(speech(1, 6), {})])


def test_subtitles_that_fit_give_their_own_times(talk):
    found = dialogue_of(talk, (1, 3), (4, 5), (6, 8))
    assert (found.spans, found.note) == ([(1, 3), (4, 5), (6, 8)], "dialogue from the subtitles")


@pytest.mark.parametrize(
    ("times", "spans", "note"),
    [
        ([(2.5, 4.5), (7.5, 9.5)], [(1, 4.5), (6, 9.5)], "s more from voice detection; the subtitles miss 7"),
        ([(1, 3)], [(1, 3), (6, 8)], "of the speech, so check that they are whole"),
        ([(61, 63)], [(1, 3), (6, 8)], "falls within the film; dialogue from voice detection"),
    ],
)
def test_subtitles_that_fit_badly_hide_no_speech(talk, times, spans, note):
    found = dialogue_of(talk, *times)
    assert found.spans == about(*spans) and note in found.note


@pytest.mark.parametrize(
    ("times", "spans"),
    [([(4, 9)], [(4, 9)]), ([(4, 8.7)], [(4, 9.5)]), ([(4, 6)], [(1, 3), (4, 9.5)]), ([], [(1, 3), (4, 9.5)])],
)
def test_a_doubtful_voice_gives_way_only_to_subtitles_that_fit(talk, tmp_path, times, spans):
    cache = Cache("film", tmp_path)
    cache.put(CACHE_KEY, [Speech(1, 3, False), Speech(4, 9.5, False), Speech(4, 9.1, True)])
    assert find_dialogue(Film(Path(talk)), 10, [Line(*span, "Hi.") for span in times], cache, silent).spans == spans


@pytest.mark.parametrize("name", ["a.mov", "a.mxf"])
def test_every_channel_of_a_master_is_heard(tmp_path, name):
    noise = np.float32(np.random.default_rng(0).normal(0, 0.2, 10 * RATE))
    sounds = [(one, {}) for one in (noise, noise, speech(1), speech(6), speech(), speech())]
    assert dialogue_of(write_master(tmp_path / name, sounds)).spans == about((1, 3), (6, 8))


def test_every_unnamed_channel_of_one_track_is_heard(tmp_path):
    channels = np.array([speech(), speech(), speech(), speech(1), speech(), speech()])
    assert dialogue_of(write_master(tmp_path / "a.mkv", [(channels, {"layout": "5.1"})])).spans == about((1, 3))


def levels_of(path, layout, *pitches):
    """Of each tone in each channel."""
    sound = Sound(Film(Path(path)), layout).read(RATE)
    return (np.abs(np.fft.rfft(sound.astype(float), axis=0))[list(pitches)] / RATE * 20).round(1).tolist()


@pytest.mark.parametrize(
    ("name", "other"),
    [
        ("a.mkv", {"language": "fra"}),
        ("a.mkv", {"flags": Disposition.comment}),
        ("a.mkv", {"flags": Disposition.visual_impaired}),
        ("a.mkv", {"title": "Director's commentary"}),
        ("a.mov", {"handler_name": "Audio description"}),
        ("a.mkv", {"codec": "flac"}),
        ("a.mkv", {"layout": "stereo"}),
    ],
)
def test_another_version_of_the_sound_is_not_a_channel(tmp_path, name, other):
    film = write_master(tmp_path / name, [(tone(200), {"language": "eng"}), (tone(300), other)], seconds=1)
    assert levels_of(film, "mono", 200, 300) == [[1], [0]]


def test_a_masters_channels_go_where_their_labels_say_or_where_none_is_lost(tmp_path):
    pitches = range(200, 1000, 100)
    labels = ["FL", "FC", "FR", "SL", "SR", "LFE", "DL", "DR"]
    sounds = [(tone(pitch, seconds=1), {"layout": label}) for pitch, label in zip(pitches, labels, strict=True)]
    placed = levels_of(write_master(tmp_path / "a.mov", sounds, seconds=1), "5.1", *pitches)
    assert placed == [*np.eye(6)[[0, 2, 1, 4, 5, 3]].tolist(), [0] * 6, [0] * 6]
    bare = write_master(tmp_path / "b.mov", [(samples, {}) for samples, _ in sounds], seconds=1)
    assert levels_of(bare, "stereo", *pitches) == [[1, 0], [0, 1], *[[0.7, 0.7]] * 6]
    assert levels_of(bare, "mono", *pitches) == [[0.7], [0.7], *[[1]] * 6]


@pytest.mark.parametrize(("name", "codec"), [("a.mkv", "ass"), ("a.mkv", "subrip"), ("a.mp4", "mov_text")])
def test_a_subtitle_track_is_used_unless_a_file_is_given(tmp_path, name, codec):
    lines = [(1, 2, "Well, hello."), (3, 4, "[thunder]"), (5, 7.5, r"{\i1}Who's\Nthere?")]
    film = write_master(tmp_path / name, subtitles=[(lines, {"codec": codec})])
    found = dialogue_of(film)
    assert (found.spans, found.note) == ([(1, 2), (5, 7.5)], "dialogue from the subtitles in track 2")
    assert dialogue_of(film, (8, 9)).spans == [(8, 9)]
    assert dialogue_of(film, (80, 90)).spans == found.spans


def test_subtitles_that_are_pictures_give_their_times(tmp_path):
    pictures = [*blu_ray_pictures(1, 2), *blu_ray_pictures(5, 7.5)], {"codec": "hdmv_pgs_subtitle"}
    forced = [(3, 4, "Bonjour.")], {"flags": Disposition.forced}
    assert dialogue_of(write_master(tmp_path / "a.mkv", subtitles=[forced, pictures])).spans == [(1, 2), (5, 7.5)]


@pytest.mark.parametrize(
    "other",
    [
        {"language": "fra"},
        {"language": "eng", "flags": Disposition.forced},
        {"language": "eng", "flags": Disposition.descriptions},
        {"language": "eng", "title": "Commentary"},
    ],
)
def test_the_track_of_the_films_own_dialogue_is_chosen(tmp_path, other):
    tracks = [([(4, 5, "One."), (6, 7, "Two.")], other), ([(1, 2, "Hello.")], {"language": "eng"})]
    film = write_master(tmp_path / "a.mkv", [(speech(), {"language": "eng"})], tracks)
    assert dialogue_of(film).spans == [(1, 2)]


def test_the_sound_tells_an_unmarked_track_of_descriptions_from_the_dialogue(tmp_path):
    tracks = [([(4, 5, "She sits."), (6, 7, "He goes.")], {}), ([(1, 3, "Hello.")], {})]
    assert dialogue_of(write_master(tmp_path / "a.mkv", [(speech(1), {})], tracks)).spans == [(1, 3)]


def test_a_grounded_script_is_timed_like_subtitles_and_kept_off_the_dialogue(tmp_path, hub):
    film = write_master(tmp_path / "a.mov", [(speech(3), {})], timecode="10:00:00:00", rate=5)
    cues = [("01", "02", "[no gap] Thom sits."), ("03", "05", "Thom waves."), ("04", "08", "Thom goes.")]
    text = "".join(f"1\n10:00:{start},000 --> 10:00:{end},000\n{words}\n\n" for start, end, words in cues)
    (tmp_path / "a.srt").write_text(text, "utf-16")
    grounded = kinescribe.ground(film, tmp_path / "a.srt")
    assert grounded.dialogue == about((3, 5))
    assert [(cue.start, cue.text, cue.spoken) for cue in grounded.cues] == [
        (1, "Thom sits.", (1, 2)),
        (3, "Thom waves.", None),
        (4, "Thom goes.", *about((5.2, 8))),
    ]
