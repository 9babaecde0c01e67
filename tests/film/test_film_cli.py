"""The commands on synthetic films, which have nobody in them."""

import json
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from faults import uninstalled
from films import backdrop, card, panning, write_film
from masters import speech, write_master
from takes import perform, run, style

import kinescribe
from benchmarks.video.figures import RATE, acted
from kinescribe.film.describe_film import describe_film
from kinescribe.film.media.frames import Film
from kinescribe.film.perceive.events import Event, Thing
from kinescribe.film.perceive.picture.vlm import VisionLanguageModel
from kinescribe.models.pins import APPEARANCE
from kinescribe.performer import gestures
from kinescribe.progress import silent
from kinescribe.speech.scheduler import speaking_time


@pytest.fixture
def film(tmp_path):
    return write_film(tmp_path / "film.mp4", panning(1, 48) + panning(2, 48), options={"movflags": "faststart"})


def test_a_film_with_no_people_yields_none(film, hub):
    result = run("track", film, "--json")
    found = json.loads(result.stdout)
    assert (found["source"]["kind"], found["shots"]) == ("film", [[0, 2], [2, 4]])
    assert found["people"] == found["tracks"] == found["cues"] == []
    assert "shots: 2, tracks: 0, people: 0" in result.stderr


def test_a_film_is_described_by_the_perceivers_that_it_is_given(film, hub):
    class Birds:
        def prepare(self):
            self.birds = Thing("birds")

        def perceive(self, excerpt, progress):
            yield Event(kind="scene", start=1, end=excerpt.end + 9, subject=self.birds, verb="fly", confidence=0.7)

    cues = describe_film(film, [Birds()], *[None] * 6, silent).cues
    assert [(cue.text, cue.start, cue.end, cue.confidence) for cue in cues] == [("Birds fly.", 1, 4, 0.7)]


def test_titles_are_read_out_around_the_dialogue(tmp_path, hub):
    film = write_film(tmp_path / "titles.mkv", [card("Forty years later")] * 36 + [card("Amsterdam", 2)] * 36, 12)
    (tmp_path / "lines.srt").write_text("1\n00:00:02,500 --> 00:00:09,000\nHello.\n")
    result = run("describe", film, "--subtitles", tmp_path / "lines.srt", "-o", tmp_path / "film.json")
    assert "dialogue from the subtitles" in result.stderr
    described = kinescribe.load(tmp_path / "film.json")
    assert described.dialogue == [(2.5, 6)]
    assert [(cue.text, cue.spoken) for cue in described.cues] == [
        (first := "Text reads: Forty years later.", (0, pytest.approx(speaking_time(first), abs=1e-3))),
        ("Text reads: Amsterdam.", None),
    ]


def test_part_of_a_cut_off_film_is_used_and_the_note_says_where_it_stops(film, hub):
    film.write_bytes(film.read_bytes()[: film.stat().st_size * 3 // 4])
    result = run("track", film, "--json")
    duration = json.loads(result.stdout)["source"]["duration"]
    assert result.exit_code == 0 and 2 < duration < 3.6
    assert f"reading stopped at {duration:.1f} s of 4.0 s" in result.stderr


@pytest.mark.parametrize("command", ["describe", "track"])
def test_a_file_that_is_no_film_gets_one_line(tmp_path, command):
    whole = write_film(tmp_path / "whole.mp4", panning(1, 24)).read_bytes()
    silence = b"RIFF\x24\x10\0\0WAVEfmt \x10\0\0\0\1\0\1\0\x80\x3e\0\0\0\x7d\0\0\2\0\x10\0data\0\x10\0\0" + bytes(4096)
    causes = {
        "half.mp4": (whole[: len(whole) // 2], "is cut off"),
        "empty.mkv": (b"", "is empty"),
        "text.avi": (b"not a film\n" * 99, "not a film"),
        "sound.mp4": (silence, "has no video"),
        "sound.wav": (silence, "has no video"),
        "still.JPG": (b"\xff\xd8", "is a still picture"),
    }
    for name, (content, cause) in causes.items():
        (tmp_path / name).write_bytes(content)
        result = run(command, tmp_path / name, "-o", tmp_path / "out.json")
        (line,) = result.stderr.splitlines()
        assert result.exit_code == 1 and name in line and cause in line
    assert not (tmp_path / "out.json").exists()


def test_options_for_the_other_kind_of_file_are_wrong_usage(film, bvh, tmp_path):
    assert run("describe", film, "--fps", 30).exit_code == 2
    assert run("describe", bvh, "--cast", tmp_path).exit_code == 2
    assert run("describe", film, film, "--subtitles", "lines.srt").exit_code == 2
    assert run("track", film, "-o", tmp_path / "out.vtt").exit_code == 2
    with pytest.raises(kinescribe.InputError, match="fps doesn't apply to a film"):
        kinescribe.describe(film, fps=30)


def test_no_input_is_written_over(film, tmp_path):
    lines = tmp_path / "lines.srt"
    lines.write_text("mine")
    assert "is also an input" in run("describe", film, "--subtitles", lines, "-o", lines).stderr
    assert "is not an empty folder" in run("track", film, "--portraits", tmp_path).stderr
    assert lines.read_text() == "mine"


def test_a_cast_that_points_at_nobody_is_refused(film, tmp_path, hub):
    (tmp_path / "cast.csv").write_text("name,person\nThom,p1\n")
    assert (
        "cast.csv: points at p1, who isn't in this film" in run("track", film, "--cast", tmp_path / "cast.csv").stderr
    )
    assert "differ from film to film" in run("describe", film, film, "--cast", tmp_path / "cast.csv").stderr


def test_a_folder_of_models_is_checked(film, tmp_path, hub):
    folder = tmp_path / "models" / "SmolVLM2-500M-Video-Instruct"
    assert "dinov2-small: has no config.json" in run("track", film, "--models", folder.parent).stderr
    folder.mkdir(parents=True)
    (folder.parent / "dinov2-small").symlink_to(hub[APPEARANCE.name])
    assert run("track", film, "--models", folder.parent).exit_code == 0
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (folder / name).write_text("{}")
    with pytest.raises(kinescribe.ModelError, match="is damaged or of another version"):
        VisionLanguageModel(folder.parent).watch([card("")])


def test_questions_asked_together_get_the_odds_that_they_get_alone(hub):
    model, questions = VisionLanguageModel(None), ["Is this video red?", "Is this video blue?"]
    red, blue = (model.watch([np.full((384, 384, 3), colour, np.uint8)]) for colour in ([220, 0, 0], [0, 0, 220]))
    together = red.odds(questions)
    assert together[0] > together[1] and blue.odds(questions).argmax() == 1
    assert together[1:] == pytest.approx(red.odds(questions[1:]), abs=1)  # 8 bits are noisy


def test_a_film_is_decoded_at_most_twice_and_not_at_all_the_second_time(tmp_path, hub, monkeypatch):
    frames = acted(perform(gestures.wave(style(1), "left", 1)))[:30]
    film, decoded, decode = write_film(tmp_path / "wave.mp4", frames, RATE), [], Film._decode
    monkeypatch.setattr(Film, "_decode", lambda *own: (decoded.append(one[0]) or one for one in decode(*own)))
    assert kinescribe.describe(film).tracks[0].poses
    assert max(Counter(decoded[2:]).values()) == 2  # opening it takes two frames
    decoded.clear()
    kinescribe.describe(film)
    assert len(decoded) == 2


def test_where_much_moves_and_nothing_is_said_is_marked(tmp_path, hub):
    wall, frames = backdrop(1), []
    for step in range(36):
        frames.append(wall.copy())
        frames[-1][20:160, 6 * step : 6 * step + 100] = backdrop(2, 100, 140)
    described = describe_film(write_film(tmp_path / "a.mp4", frames + panning(3, 36), 12), [], *[None] * 6, silent)
    assert described.undescribed == [(0, 3)] and "nothing is said at 0-3 s" in described.source.notes[-1]


def test_films_are_described_and_tracked_without_pytorch_or_transformers(film, tmp_path, hub):
    def without(*arguments):
        program = uninstalled("torch", "transformers") + "from kinescribe.cli import main; main()"
        return subprocess.run([sys.executable, "-c", program, *arguments], capture_output=True, text=True)

    write_master(talk := tmp_path / "talk.mkv", [(speech(3), {})])
    assert "shots: " in without("track", film).stderr
    described = without("describe", film, talk, "--json", "--to", "2")
    assert described.returncode == 0, described.stderr
    assert json.loads(described.stdout.splitlines()[1])["dialogue"][0][0] == pytest.approx(3, abs=0.3)
    for arguments in (["ground", film, "script.vtt"], ["describe", film, "--model", "own.model"]):
        refused = without(*arguments)
        assert refused.returncode == 1 and refused.stderr.endswith('pip install ".[film,ground]"\n')


def test_without_the_extra_a_film_gets_the_install_line_and_motion_still_works(film, bvh):
    program = "import sys; sys.modules.update(av=None, cv2=None, torch=None); from kinescribe.cli import main; main()"
    result = subprocess.run([sys.executable, "-c", program, "describe", film, bvh], capture_output=True, text=True)
    assert result.returncode == 1 and "A person" in result.stdout
    assert 'film.mp4: a film needs more packages; in the checkout, run: pip install ".[film]"' in result.stderr
