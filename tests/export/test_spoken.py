"""Spoken exports, with a voice that hums. Each film has a steady drone, and a flash with a beep at 8 s."""

import gc
import os
import subprocess
import time
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from downloads import pretrained
from faults import KINESCRIBE, bound_by_permissions, room_for
from takes import run

from kinescribe.models.pins import VOICE

for module in ("piper", "pyloudnorm", "onnx"):
    pytest.importorskip(module)

import av
import pyloudnorm
from av.stream import Disposition
from listening import SHORT, described, frames_of, heard, sound_of, strength
from masters import RATE
from voices import NOTE, write_voice

from kinescribe import Cue, KinescribeError, OutputError, speak
from kinescribe.speech.fitting import FASTEST
from kinescribe.speech.scheduler import speaking_time
from kinescribe.speech.voice import Voice

DRONE, BEEP = 200, 4000


@pytest.fixture(scope="module")
def hum(tmp_path_factory):
    return write_voice(tmp_path_factory.mktemp("voice") / "hum.onnx")


@pytest.fixture(autouse=True)
def in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def film(name, picture="libx264", sound="aac", layout="stereo", level=0.1, start=0, skip=(), rotation=0, sound_from=0):
    with av.open(name, "w") as container:
        video = container.add_stream(picture, 10, {"bf": "2", "x264-params": "b-adapt=0"}, width=64, height=48)
        if rotation:
            video.set_display_rotation(rotation)
        audio = sound and container.add_stream(sound, RATE, layout=layout)
        for number in sorted({*range(100)} - {*skip}):
            frame = av.VideoFrame.from_ndarray(np.full((48, 64, 3), 255 * (number == 80), np.uint8))
            frame.pts = number + start * 10
            container.mux(video.encode(frame))
        container.mux(video.encode())
        if audio:
            times = np.arange(sound_from * RATE, 10 * RATE) / RATE
            wave = np.sin(2 * np.pi * times * np.where((times >= 8) & (times < 8.5), BEEP, DRONE)) * level
            frame = av.AudioFrame.from_ndarray(np.tile(np.float32(wave), (audio.channels, 1)), "fltp", layout)
            frame.rate, frame.pts, frame.time_base = RATE, (start + sound_from) * RATE, Fraction(1, RATE)
            container.mux([*audio.encode(frame), *audio.encode()])
    return name


def packets_of(name, kind):
    with av.open(name) as container:
        return [bytes(packet) for packet in container.demux(**{kind: 0}) if packet.size]


def export(*arguments):
    return run("export", *arguments)


@pytest.mark.parametrize("output", ["out.mp4", "out.mkv", "OUT.MOV"])
def test_a_flagged_track_is_added_and_the_rest_is_copied(hum, output):
    result = export(described(film("film.mp4")), "-o", output, "--voice", hum)
    assert result.exit_code == 0
    assert "left out c2 at 00:00:03.200, which needs" in result.stderr and "1 of 2 sentences" in result.stderr
    assert all(packets_of(output, kind) == packets_of("film.mp4", kind) for kind in ("video", "audio"))
    with av.open(output) as container:
        original, added = container.streams.audio
        assert added.language == "eng" and "Audio description" in added.metadata.values()
        assert original.disposition & Disposition.default and not added.disposition & Disposition.default
        assert added.disposition & Disposition.visual_impaired or output == "OUT.MOV"  # which has no such flag


@pytest.mark.parametrize("level", [0.03, 0.3])
def test_the_soundtrack_sinks_smoothly_under_the_voice_and_is_whole_for_the_dialogue(hum, level):
    (one,) = speak(described(film("film.mp4", level=level), [SHORT]), "mix.wav", voice=hum).said
    mix = sound_of("mix.wav")
    assert mix.shape[1] / RATE == pytest.approx(10, abs=0.03)
    assert heard(mix, NOTE) == pytest.approx([1, one.end], abs=0.04)
    drone = 20 * np.log10(strength(mix, DRONE)[10:790] / (2 * level))
    assert np.abs(drone[290:590]).max() < 0.2 and np.abs(np.diff(drone[:88])).max() < 1.2
    assert strength(mix, NOTE)[130] > 4 * strength(mix, DRONE)[130]
    assert -27.5 < pyloudnorm.Meter(RATE).integrated_loudness(mix[:, RATE : int(one.end * RATE)].T) < -17


def test_a_soundtrack_beyond_full_scale_is_not_clipped(hum):
    speak(described(film("film.mkv", sound="pcm_f32le", level=1.5)), "out.mkv", voice=hum)
    assert 0.6 < np.abs(sound_of("out.mkv")).max() < 1


@pytest.mark.parametrize("extended", [False, True])
@pytest.mark.parametrize(
    ("name", "output", "oddity"),
    [
        ("late.ts", "out.mp4", {"start": 1000}),
        ("late.mkv", "out.mp4", {"start": 7, "sound_from": 1, "layout": "mono"}),
        ("uneven.mp4", "out.mkv", {"skip": range(15, 55), "layout": "5.1", "sound": "ac3"}),
        ("unordered.avi", "out.mp4", {"sound": "pcm_s16le", "layout": "mono"}),
    ],
)
def test_every_track_stays_in_step(hum, name, output, oddity, extended):
    spoken = speak(described(film(name, **oddity)), output, voice=hum, extended=extended)
    times, flashes = np.array(frames_of(output)).T
    held, flash = sum(one.held for one in spoken.said), times[flashes.argmax()] - times[0]
    assert (held > 2) == extended and len(spoken.said) == 1 + extended
    assert len(times) == len(frames_of(name)) and (np.diff(times) > 0).all()
    assert flash == pytest.approx(8 + held, abs=0.002)
    lag = heard(sound_of(name), BEEP)[0] - 8
    for track in (0, 1):
        assert heard(sound_of(output, track), BEEP)[0] == pytest.approx(flash + lag, abs=0.03)
    said = [time for one in spoken.said for time in (one.start, one.end)]
    assert heard(sound_of(output), NOTE) == pytest.approx(said, abs=0.05)
    assert len(sound_of(output)) == len(sound_of(name))


def test_an_extended_film_keeps_its_packets_and_moves_its_subtitles_and_chapters(hum):
    Path("lines.srt").write_text("1\n00:00:08,000 --> 00:00:09,000\nBeep\n")
    with av.open(film("bare.mkv")) as bare, av.open("lines.srt") as lines, av.open("film.mkv", "w") as whole:
        whole.set_chapters([{"id": 1, "start": 8, "end": 10, "time_base": Fraction(1), "metadata": {"title": "End"}}])
        copies = [[whole.add_stream_from_template(one, opaque=True) for one in part.streams] for part in (bare, lines)]
        for part, streams in zip((bare, lines), copies, strict=True):
            for packet in filter(lambda packet: packet.size, part.demux()):
                packet.stream = streams[packet.stream.index]
                whole.mux(packet)
    with pytest.raises(OutputError, match=r"out\.mp4: can't hold the film's subrip subtitles; end the name with \.mkv"):
        speak(described("film.mkv"), "out.mp4", voice=hum)
    held = speak("film.json", "out.mkv", voice=hum, extended=True).said[1].held
    assert packets_of("out.mkv", "video") == packets_of("film.mkv", "video")
    with av.open("out.mkv") as result:
        (chapter,), line = result.chapters(), next(result.demux(subtitles=0))
        assert (chapter["metadata"]["title"], bytes(line)) == ("End", b"Beep")
        starts = [float(chapter["start"] * chapter["time_base"]), float(line.pts * line.time_base)]
        assert starts == pytest.approx([8 + held] * 2, abs=0.03)


def test_talk_that_a_hold_breaks_into_is_not_lowered(hum):
    cue = Cue("c1", 3.5, 3.6, "She sits.", spoken=None)
    (one,) = speak(described(film("film.mp4"), [cue], dialogue=(0, 9)), "mix.wav", voice=hum, extended=True).said
    drone, stop, resume = strength(sound_of("mix.wav"), DRONE), int(one.start * 100), int((one.start + one.held) * 100)
    assert drone[[stop - 5, stop + 5, resume - 5, resume + 5]] == pytest.approx([0.2, 0, 0, 0.2], abs=0.01)


def test_a_silent_film_on_its_side_stays_so_and_speaks_by_default(hum):
    speak(described(film("film.mp4", sound=None, rotation=90)), "out.mp4", voice=hum)
    with av.open("out.mp4") as container:
        assert container.streams.audio[0].disposition & Disposition.default
        assert next(container.decode(video=0)).rotation == 90
    assert heard(sound_of("out.mp4"), NOTE)[0] == pytest.approx(1, abs=0.04)


def test_a_hurried_sentence_keeps_its_pitch_and_ends_before_the_dialogue(hum):
    cue = Cue("c1", 1, 2, "He walks to the door and opens it at last.", spoken=(1, 2))
    (one,) = speak(described(film("film.mp4"), [cue]), "mix.wav", voice=hum).said
    assert one.speed > 1.1
    assert heard(sound_of("mix.wav"), NOTE) == pytest.approx([1, 2.9], abs=0.05)


def test_memory_does_not_grow_with_the_sentences(hum):
    def graphs():
        return sum(type(one) is av.filter.Graph for one in gc.get_objects())

    saved = described(film("film.mp4", sound=None), [Cue(f"c{number}", 4, 5, "Go.") for number in range(40)])
    before = graphs()
    assert len(speak(saved, "mix.wav", voice=hum, extended=True).said) == 40
    assert graphs() - before < 5


def test_markup_in_a_sentence_is_only_text(hum):
    say = Voice(str(hum), None).say
    assert len(say("a [[ssssssssssssssssssss]] b")) == len(say("a ((ssssssssssssssssssss)) b"))
    assert len(say("a \x01900S b\0c")) == len(say("a 900S b c"))
    assert len(say('a <break time="9s"/>')) > 3 * len(say("a"))
    assert len(say("... ")) == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("film.json -o film.mp4", "also an input"),
        ("film.json -o out.mp4 --voice nobody", "nobody: is not a voice"),
        ("film.json -o out.mp4 --voice film.mp4", "has no film.mp4.json beside it"),
        ("film.json -o out.mp4 --voice broken.onnx", "is damaged"),
        ("film.json -o out.mp4 --voice french.onnx", "doesn't speak English"),
        ("film.json -o out.mp4 --voice en_US-john-medium --models .", "hf download rhasspy/piper-voices en/en_US/john"),
        ("film.json -o out.mp4 --source french.onnx", "not the file that was described"),
        ("film.json -o out.mp4 --non-drop", "no use for a timecode"),
        ("film.json -o out.vtt --extended", "isn't spoken"),
    ],
)
def test_a_mistake_gets_one_line_and_changes_nothing(arguments, message):
    described(film("film.mp4", sound=None))
    write_voice(Path("french.onnx"), "fr")
    write_voice(Path("broken.onnx")).write_bytes(b"half")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = export(*arguments.split())
    assert result.exit_code and message in result.stderr and result.stderr.count("\n") == 1
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"kind": "motion"}, "motion capture"),
        ({"cues": []}, "no sentences"),
        ({"cues": [Cue("c1", 1, 2, "word " * 500)]}, "c1 is longer than the limit"),
        ({"cues": [Cue("c1", 2, 1, "Back.")]}, "correct its times"),
    ],
)
def test_a_description_that_cannot_be_spoken_is_refused(hum, changes, message):
    with pytest.raises(KinescribeError, match=rf"film\.json: .*{message}"):
        speak(described(film("film.mp4", sound=None), **changes), "out.mp4", voice=hum)


@pytest.mark.parametrize("output", ["out.mp4", "out.mkv", "out.wav"])
def test_a_full_disk_at_any_stage_leaves_the_last_export(hum, output):
    speak(described(film("film.mp4"), [SHORT]), output, voice=hum)
    before = {path: path.read_bytes() for path in Path().iterdir()}
    for room in (1000, os.path.getsize(output) * 2 // 3, os.path.getsize(output) - 10):
        with pytest.raises(OutputError, match=f"{output}: can't be written.*free some space"), room_for(room):
            speak("film.json", output, voice=hum)
        assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_a_read_only_folder_is_refused():
    Path("locked").mkdir(0o555)
    result = bound_by_permissions("export", described(film("film.mp4", sound=None)), "-o", "locked/out.mp4")
    assert result.returncode == 1 and "can't be written to" in result.stderr and result.stderr.count("\n") == 1


def test_a_killed_export_leaves_the_last_one_and_the_next_clears_up(hum):
    subprocess.run([*KINESCRIBE, "export", described(film("film.mp4")), "-o", "out.mp4", "--voice", hum], check=True)
    earlier = Path("out.mp4").read_bytes()
    os.remove("film.json")
    saved = described("film.mp4", [Cue(f"c{number}", 4, 5, "word " * 100, spoken=None) for number in range(5)])
    with subprocess.Popen([*KINESCRIBE, "export", saved, "-o", "out.mp4", "--extended", "--voice", hum]) as process:
        while process.poll() is None and not subprocess.check_output(["find", "-name", "*.part", "-size", "+1"]):
            time.sleep(0.1)
        process.kill()
    assert Path("out.mp4").read_bytes() == earlier and list(Path().glob(".*.part"))
    speak(described("film.mp4"), "out.mp4", voice=hum)
    assert sorted(os.listdir()) == ["film.json", "film.mp4", "out.mp4"]


def test_the_default_voice_takes_about_the_time_that_is_planned():
    pretrained(VOICE)
    voice = Voice(None, None)
    for text in ("Go.", "An extraordinarily large helicopter.", "Text reads: Paris, 1944.", "He is at the top of it."):
        assert 0.6 < len(voice.say(text)) / voice.rate / speaking_time(text) < FASTEST
