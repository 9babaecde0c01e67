"""`kinescribe live`, and the text that it reads."""

import json
import signal
import subprocess
import sys
from contextlib import suppress

import numpy as np
import pytest
import writers
from faults import KINESCRIBE
from takes import ROUTINE, perform, run, style

import kinescribe
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES, JOINTS
from kinescribe.motion.live.inputs import sources
from kinescribe.performer import gestures, to_bvh

WAVE = "A person waves with the left hand three times."


def live(*arguments, text=None):
    return run("live", *arguments, text=text)


def cues(result):
    assert result.exit_code == 0, result.stderr
    events = map(json.loads, result.stdout.splitlines())
    return [event["cue"] for event in events if event["event"] == "cue" and event["cue"]["action"] != "stand"]


def told(result):
    return [(cue["action"], cue["facts"].get("side")) for cue in cues(result)]


@pytest.fixture(scope="module")
def wave():
    return perform(gestures.wave(style(1), "left", 3))


@pytest.fixture(scope="module")
def frames(wave):
    return (wave.positions * ADULT_LEG_METRES).round(4).tolist()


@pytest.fixture(scope="module")
def stream(wave):
    """The header up to its count, and the lines after that."""
    header, motion = to_bvh(wave).split("Frames:")
    return header, motion.splitlines(keepends=True)[1:]


def test_a_pipe_and_a_file_give_the_same_sentences(bvh):
    piped, replayed = live("-", text=bvh.read_text()), live(bvh, "--fast")
    assert piped.stdout == replayed.stdout
    assert f" s  {WAVE}\n" in piped.stdout
    assert piped.stderr.startswith("standard input: Y up; centimetres")


def test_json_events_and_the_saved_description_agree(bvh, tmp_path):
    result = live(bvh, "--fast", "--json", "-o", tmp_path / "out.json")
    assert told(result) == ROUTINE
    assert result.stdout.startswith('{"event":"word","time":1.0,"word":"A","id":"c1","action":"stand"}\n')
    saved = kinescribe.load(tmp_path / "out.json")
    assert [cue.text for cue in saved.cues if cue.action != "stand"] == [cue["text"] for cue in cues(result)]
    assert saved.source == kinescribe.describe(bvh).source


@pytest.mark.parametrize("count", ["Frames: 0\n", "Frames: 7\n", f"Frames: {10**30}\n", "Frames: -1\r\n", ""])
def test_the_count_of_frames_is_ignored(stream, count):
    assert WAVE in live("-", text=stream[0] + count + "".join(stream[1])).stdout


def test_garbled_lines_and_a_last_half_line_are_survived(stream):
    header, lines = stream[0], list(stream[1])
    lines[40], lines[50], lines[60], lines[70] = "buffer overrun\n", lines[50][:90] + "\n", "x" + lines[60], "\n"
    lines[80], lines[-1] = "-1.#IND " + lines[80].split(" ", 1)[1], lines[-1][:50]
    result = live("-", text=(header + "".join(lines)).encode().replace(b"overrun", b"\xff\0"))
    assert (result.exit_code, WAVE in result.stdout) == (0, True)
    assert "skipped 3 garbled lines; ends in the middle of a line" in result.stderr


def named(frame):
    return dict(zip(JOINTS, frame, strict=True))


JSON_FORMS = {
    "bare": (lambda n, frame: frame, ["--fps", 30]),
    "flat": (lambda n, frame: np.ravel(frame).tolist(), ["--fps", 30, "--layout", "kinescribe"]),
    "seconds": (lambda n, frame: {"t": 100 + n / 30, "joints": frame}, []),
    "plain milliseconds": (lambda n, frame: {"timestamp": 1_700_000_000_000 + n * 100 // 3, "joints": frame}, []),
    "nanoseconds": (lambda n, frame: {"time_ns": n * 10**9 // 30, "Positions": named(frame)}, []),
    "frame numbers": (lambda n, frame: {"frame": n, "fps": 30, "names": JOINTS, "joints": frame}, []),
    "joints beside the time": (lambda n, frame: {"time": n / 30, **named(frame)}, []),
    "joints that come and go": (
        lambda n, frame: {"t": n / 30, "joints": {**named(frame), JOINTS[n % 99 % 13] if n % 9 == 0 else "prop": None}},
        [],
    ),
    "xyz": (lambda n, frame: {"t": n / 30, "landmarks": [dict(zip("xyz", joint, strict=True)) for joint in frame]}, []),
}


@pytest.mark.parametrize("form", JSON_FORMS)
def test_json_lines_in_many_forms(frames, form):
    line, options = JSON_FORMS[form]
    text = "".join(json.dumps(line(number, frame)) + "\n" for number, frame in enumerate(frames))
    (cue,) = cues(live("-", "--json", *options, text=text))
    assert (cue["text"], cue["start"], cue["end"]) == (WAVE, pytest.approx(1, abs=0.2), pytest.approx(3.8, abs=0.2))


def test_damaged_json_lines_are_survived(frames, tmp_path):
    lines = [json.dumps({"t": number / 30, "joints": frame}) for number, frame in enumerate(frames)]
    lines[0], lines[-1] = lines[0][25:], lines[-1][:60]
    lines[40:70:6] = [
        "[" * 9999,
        '{"t": 1e9, "joints": [[1, 2]]}',
        '{"t": "soon"}',
        "12",
        '{"t": 2.13, "joints": null}',
    ]
    lines[80] = json.dumps({"t": 80 / 30, "joints": [None, [float("nan")] * 3, *frames[80][2:]]})
    (tmp_path / "take.jsonl").write_text("\n".join(lines))
    result = live(tmp_path / "take.jsonl", "--fast")
    assert WAVE in result.stdout
    assert "skipped 4 garbled lines; ends in the middle" in result.stderr


def test_a_mapping_names_the_joints(frames, tmp_path):
    (tmp_path / "map.json").write_text(json.dumps({joint: f"j{number}" for number, joint in enumerate(JOINTS)}))
    text = "".join(json.dumps({f"j{n}": joint for n, joint in enumerate(frame)}) + "\n" for frame in frames)
    assert "--skeleton" in live("-", "--fps", 30, text=text).stderr
    assert WAVE in live("-", "--fps", 30, "--skeleton", tmp_path / "map.json", text=text).stdout


def test_other_formats_are_replayed(wave, tmp_path):
    (tmp_path / "markers.c3d").write_bytes(writers.c3d(writers.markers(wave)))
    np.save(tmp_path / "pixels.npy", (writers.in_layout(wave, "coco")[..., :2] - [-2, 2]) * [300, -300])
    for name in ("markers.c3d", "pixels.npy"):
        assert told(live(tmp_path / name, "--fast", "--json", "--fps", 30)) == ROUTINE[:1]


def test_each_performer_has_their_own_sentences(wave):
    (header, motion), other = to_bvh(wave).split("MOTION\n"), to_bvh(perform(gestures.wave(style(1), "right", 3)))
    _, frame_time, *rows = motion.splitlines()
    both = map(" ".join, zip(rows, other.splitlines()[-len(rows) :], strict=True))
    text = "\n".join([header + header.removeprefix("HIERARCHY"), "MOTION", frame_time, *both])
    assert [cue["text"] for cue in cues(live("-", "--json", text=text))] == [
        "The first person waves with the left hand three times.",
        "The second person waves with the right hand three times.",
    ]


def test_a_replay_keeps_the_files_time(monkeypatch):
    clock = [50.0]
    monkeypatch.setattr(sources.time, "monotonic", lambda: clock[0])
    monkeypatch.setattr(sources.time, "sleep", lambda seconds: clock.append(clock.pop() + seconds))
    arrivals = [clock[0] - 50 for _ in sources.paced((second, None) for second in (0, 0.5, 2, 9000, 9001))]
    assert arrivals == pytest.approx([0, 0.5, 2, 12, 13])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("hello\nworld\n", "is neither BVH nor JSON lines"),
        ("HIERARCHY\nROOT a\n{", "cut off"),
        (json.dumps([[0, 1, 2]] * 13) + "\n", "--fps"),
        ('{"t": 0, "joints": [[0, 1, 2]]}\n' * 99, "name the joints"),
        ("{\n", "aren't JSON"),
        (json.dumps({"t": 0, "bodies": [{"joints": [[0, 1, 2]] * 13}]}) + "\n", "joints inside 'bodies'"),
        (json.dumps({"t": 0, "data": [0.5] * 39}) + "\n", "joints inside 'data'"),
    ],
)
def test_a_stream_of_no_motion_gets_one_line(text, cause):
    result = live("-", text=text)
    assert (result.exit_code, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert result.stderr.startswith("kinescribe: standard input: ") and cause in result.stderr


def test_a_second_header_is_refused_after_the_sentences_are_ended(wave):
    result = live("-", text=to_bvh(wave) * 2)
    assert (result.exit_code, WAVE in result.stdout, "second HIERARCHY" in result.stderr) == (1, True, True)


@pytest.mark.parametrize("opening", ['{"tracker": "kinect", "version": 2}', "null", '{"joints": null}\n[]'])
def test_lines_before_the_first_timed_frame_are_passed_over(frames, opening):
    lines = [json.dumps({"timestamp": n * 100 // 3, "joints": frame}) for n, frame in enumerate(frames)]
    assert told(live("-", "--json", text="\n".join([opening, *lines, ""]))) == [("wave", "left")]


def started(*arguments):
    command = [*KINESCRIBE, "live", "-", *map(str, arguments)]
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
def test_words_come_while_the_pipe_is_open_and_ctrl_c_ends_the_sentence(stream, tmp_path):
    with started("-o", tmp_path / "out.json") as process:
        process.stdin.write((stream[0] + "".join(stream[1][:100])).encode())
        process.stdin.flush()
        heard = b""
        while b"left hand" not in heard:
            heard += (fresh := process.stdout.read1())
            assert fresh
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert process.stdout.read().endswith(b".\n") and b"Traceback" not in process.stderr.read()
    assert kinescribe.load(tmp_path / "out.json").cues[-1].action == "wave"


def test_a_closed_pipe_stops_it_quietly(stream):
    with suppress(BrokenPipeError), started() as process:
        process.stdout.close()
        process.stdin.write((stream[0] + "".join(stream[1][:60])).encode())
        process.stdin.flush()
        status, errors = process.wait(60), process.stderr.read()
    assert status == 0 and b"Error" not in errors
