"""Speaking a describer's own script, with a voice that hums."""

import subprocess
import sys
from pathlib import Path

import pytest
from faults import uninstalled
from takes import run

for module in ("piper", "pyloudnorm", "onnx"):
    pytest.importorskip(module)

import av
import pysubs2
from listening import described, heard, sound_of, strength
from masters import RATE, speech, tone, write_master
from voices import NOTE, write_voice

from kinescribe import Cue, load, save, speak
from kinescribe.film.dialogue.vad import CACHE_KEY, Speech
from kinescribe.film.media.cache import Cache
from kinescribe.storage.files import sha256_of


@pytest.fixture(autouse=True)
def hum(tmp_path, monkeypatch):
    """Each test also runs in a folder of its own."""
    monkeypatch.chdir(tmp_path)
    return write_voice(tmp_path / "hum.onnx")


def script(name, *lines):
    file = pysubs2.SSAFile()
    file.events = [pysubs2.SSAEvent(round(start * 1000), round(end * 1000), text) for start, end, text in lines]
    file.save(name)
    return name


@pytest.mark.parametrize(("name", "output"), [("a.vtt", "out.mp4"), ("a.srt", "out.wav"), ("a.ass", "out.mkv")])
def test_a_script_is_said_at_its_own_times(hum, name, output):
    script(name, (3605, 3605, "HE GOES."), (3601, 3603, "SHE SITS."))
    film = write_master("film.mov", timecode="01:00:00:00")
    result = run("export", name, "-o", output, "--source", film, "--voice", hum)
    assert result.exit_code == 0 and "2 of 2 sentences" in result.stderr and "timed from 01:00:00:00" in result.stderr
    assert heard(sound_of(output), NOTE)[::2] == pytest.approx([1, 5], abs=0.04)


def test_a_line_waits_a_moment_for_dialogue_and_never_covers_it(hum):
    film = write_master("film.mkv", [(speech(1, 5, 7), {})])
    script("a.vtt", (2.5, 4, "She sits."), (5.5, 7, "He goes."), (60, 61, "The end."))
    result = run("export", "a.vtt", "-o", "out.wav", "--source", film, "--voice", hum)
    late, end, said, summary = result.stderr.splitlines()
    assert late == "left out c2 at 00:00:05.500, which starts during dialogue: He goes."
    assert "which starts after the film ends" in end and "s late: She sits." in said and "1 of 3" in summary
    assert heard(sound_of("out.wav")[:, 3 * RATE : 5 * RATE], NOTE)[0] == pytest.approx(0.2, abs=0.1)
    anyway = speak("a.vtt", "out.wav", source=film, voice=hum, over_dialogue=True)
    assert [one.start for one in anyway.said] == [2.5, 5.5]
    assert [one.held > 0 for one in speak("a.vtt", "out.wav", source=film, voice=hum, extended=True).said][1:] == [True]


def test_a_describer_is_believed_over_a_doubtful_voice_but_not_over_subtitles(hum):
    film = write_master("film.mkv", [(tone(300), {})])
    Cache(sha256_of(Path(film))).put(CACHE_KEY, [Speech(0, 9, False), Speech(4, 9, True)])
    script("a.vtt", (1, 3, "She sits."), (5, 6, "He goes."))
    assert [one.start for one in speak("a.vtt", "out.wav", source=film, voice=hum).said] == [1]
    lines = script("lines.srt", (0, 9, "Hello."))
    assert speak("a.vtt", "out.wav", source=film, subtitles=lines, voice=hum).said == []


@pytest.mark.parametrize("name", ["a.vtt", "a.srt"])
def test_an_exported_description_comes_back_as_it_was(hum, name):
    cues = [Cue("c1", 1, 2, "A <b> & 1:2.5.", spoken=(1.5, 3)), Cue("c2", 7, 8, "He goes.", spoken=None)]
    film = write_master("film.mkv")
    save(load(described(film, cues)), name)
    said = speak(name, "out.wav", source=film, voice=hum).said
    assert [(one.cue.text, one.start) for one in said] == [(cues[0].text, 1.5), ("He goes.", 7)]


def test_a_description_that_knows_no_dialogue_is_still_kept_off_it(hum):
    description = load(
        described(write_master("film.mkv", [(speech(1), {})]), [Cue("c1", 1.5, 2, "Go.", spoken=(1.5, 2))])
    )
    description.dialogue = []
    assert [one.reason for one in speak(description, "out.wav", voice=hum).left_out] == ["starts during dialogue"]
    assert description.dialogue == []


def test_the_described_track_of_a_master_holds_every_channel(hum):
    pitches = [200, 300, 400, 500, 600, 700]
    film = write_master("film.mov", [(tone(pitch, 0.05), {}) for pitch in pitches])
    speak(described(film, [Cue("c1", 1, 2, "Go.", spoken=(1, 2))]), "out.mov", voice=hum)
    levels = [strength(sound_of("out.mov"), pitch)[500] for pitch in pitches]
    assert levels == pytest.approx([0.05, 0.05, *[0.07] * 4], abs=0.005)


def boxes(content, *path):
    """The contents of each box at this path, by the rules of ISO 14496-12."""
    while content:
        size = int.from_bytes(content[:4])
        assert 8 <= size <= len(content)
        if content[4:8] == path[0]:
            yield from boxes(content[8:size], *path[1:]) if path[1:] else [content[8:size]]
        content = content[size:]


@pytest.mark.parametrize("suffix", [".mp4", ".mov"])
def test_each_track_of_description_has_apples_tag(hum, suffix):
    film = write_master("film.mp4", [(tone(200), {"codec": "aac"})])
    for count in (1, 2):
        speak(described(film), film := f"out{count}{suffix}", voice=hum)
        tracks = list(boxes(Path(film).read_bytes(), b"moov", b"trak"))
        tags = [list(boxes(track, b"udta", b"tagc")) for track in tracks]
        assert tags == [[], [], *[[b"public.accessibility.describes-video"]] * count]
        assert [name for track in tracks for name in boxes(track, b"udta", b"name")] == [b"Audio description"] * count
        with av.open(film) as container:
            assert len(container.streams.audio) == 1 + count


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.vtt -o out.mp4", "a.vtt: is a script, which doesn't say what film it is for"),
        ("a.vtt -o out.csv --source film.mkv", "a.vtt: is a script, which can only be spoken"),
        ("a.vtt -o film.mkv --source film.mkv", "also an input"),
        ("a.vtt -o out.mp4 --source a.vtt", "not a film"),
        ("a.vtt -o out.mp4 --source none.mkv", "none.mkv: can't be read"),
        ("late.srt -o out.mp4 --source film.mkv", "late.srt: starts at 60.0 s, and the film ends at 10.0 s"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(arguments, message):
    write_master("film.mkv"), script("a.vtt", (1, 2, "Go.")), script("late.srt", (60, 61, "Go."))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = run("export", *arguments.split())
    assert result.exit_code and message in result.stderr and result.stderr.count("\n") == 1
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_script_needs_nothing_that_only_the_film_extra_has(hum):
    write_master("film.mkv", [(tone(250), {})]), script("a.vtt", (1, 2, "Go."))
    absent = ["bioimage_cpp", "onnx", "PIL", "rapidocr", "safetensors", "tokenizers", "torch", "transformers"]
    program = uninstalled(*absent) + "import kinescribe; "
    program += f"print(len(kinescribe.speak('a.vtt', 'out.mkv', source='film.mkv', voice={str(hum)!r}).said))"
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "1\n"
