"""The bundled weights on real films. Only validation films are used, so that the test films stay unseen."""

import shutil
import tarfile

import av
import numpy as np
import pytest
from films import panning, write_film
from PIL import Image
from takes import run

import kinescribe
from kinescribe.film.dialogue.vad import find_speech
from kinescribe.film.identity.classifier import load_classifier
from kinescribe.film.identity.looks import LOOK
from kinescribe.film.media.frames import Film
from kinescribe.film.perceive.picture.vlm import VisionLanguageModel
from kinescribe.film.tracking.head_detector import HeadDetector
from kinescribe.progress import silent


@pytest.fixture(scope="module")
def sitcom(video_data, hub):
    """Two men on a couch, a shot of the whole group, and the two again."""
    return video_data / "films" / "friends.mp4"


def person_at(description, time, x, y):
    for track in description.tracks:
        t, left, top, width, height = min(track.boxes, key=lambda box: abs(box[0] - time))
        if abs(t - time) < 0.2 and left < x < left + width and top < y < top + height:
            return next(person for person in description.people if person.id == track.person)
    raise AssertionError(f"no head at {x}, {y} at {time} s")


def the_two(description, time=1):
    return person_at(description, time, 0.22, 0.28), person_at(description, time, 0.8, 0.27)


def test_two_people_stay_themselves_across_cuts(sitcom):
    tracked = kinescribe.track(sitcom)
    left, right = the_two(tracked)
    assert len(tracked.shots) == 3
    assert left != right and the_two(tracked, 7) == (left, right)
    assert 6 <= len(tracked.people) <= 8


def test_heads_are_found_in_black_and_white_from_behind_and_filling_the_frame(video_data):
    ((_, frame),) = Film(video_data / "films" / "chaplin.mp4").frames_at([4])
    heads = HeadDetector()(frame.picture())
    assert sorted(heads[heads[:, 4] > 0.5, :3:2].mean(1)) == pytest.approx([0.26, 0.56], abs=0.03)
    ((_, frame),) = Film(video_data / "films" / "friends.mp4").frames_at([1])
    heads = HeadDetector()(frame.picture()[50:215, 60:260].repeat(4, 0).repeat(4, 1))
    ((_, top, _, bottom, _),) = heads[heads[:, 4] > 0.5]
    assert bottom - top > 0.75


def test_renamed_portraits_name_their_people_and_a_stranger_names_nobody(sitcom, video_data, tmp_path):
    cast = tmp_path / "cast"
    assert run("track", sitcom, "--portraits", cast).exit_code == 0
    left, right = the_two(kinescribe.track(sitcom))
    (cast / f"{left.id}.jpg").rename(cast / "Left (he).jpg")
    with tarfile.open(video_data / "faces" / "lfw_subset.tar") as faces:
        (cast / "Stranger.jpg").write_bytes(faces.extractfile("Aaron_Peirsol/Aaron_Peirsol_0001.jpg").read())
    named = kinescribe.track(sitcom, cast=cast)
    assert [(person.id, person.name, person.pronoun) for person in named.people if person.name] == [
        (left.id, "Left", "he")
    ]
    assert the_two(named)[1] == right
    assert named.source.notes[-1] == "nobody matches Stranger"


def test_every_portrait_names_its_own_person(sitcom, tmp_path):
    run("track", sitcom, "--portraits", tmp_path)
    for portrait in list(tmp_path.iterdir()):
        portrait.rename(tmp_path / f"Was {portrait.name}")
    people = kinescribe.track(sitcom, cast=tmp_path).people
    assert len(people) >= 6 and all(person.name == f"Was {person.id}" for person in people)


def test_a_still_is_matched_by_looks_and_an_unclear_one_is_refused(sitcom, tmp_path):
    ((_, frame),) = Film(sitcom).frames_at([1])
    picture = frame.picture()
    Image.fromarray(picture[20:260, 60:260]).save(tmp_path / "Left.png")
    named = kinescribe.track(sitcom, cast=tmp_path)
    assert [person for person in named.people if person.name] == [the_two(named, 7)[0]]
    for unclear, cause in [(picture, "more than one person"), (picture[350:], "no head")]:
        Image.fromarray(unclear).save(tmp_path / "Left.png")
        with pytest.raises(kinescribe.InputError, match=f"Left.png: shows {cause}"):
            kinescribe.track(sitcom, cast=tmp_path)


def test_sentences_are_grounded_and_renaming_looks_at_nothing_again(sitcom, tmp_path, monkeypatch):
    copy = shutil.copy(sitcom, tmp_path / "moved.mp4")
    left, right = the_two(kinescribe.describe(sitcom, end=2))
    assert "green" in left.label
    monkeypatch.setattr(VisionLanguageModel, "watch", None)
    monkeypatch.setattr(HeadDetector, "__call__", None)
    (tmp_path / "cast.csv").write_text(f"name,person\nLeft,{left.id}\nRight,{right.id}\n")
    named = kinescribe.describe(copy, end=2, cast=tmp_path / "cast.csv")
    owners = {track.id: track.person for track in named.tracks}
    assert any("Left" in cue.text for cue in named.cues)
    mentioned = {cue.text[slice(*one.span)]: owners[one.track] for cue in named.cues for one in cue.mentions}
    assert mentioned.items() <= {"Left": left.id, "Right": right.id}.items()


def test_speech_is_timed_from_the_first_frame(video_data, tmp_path):
    with av.open(video_data / "films" / "his_girl_friday.mp4") as source:
        resampler = av.AudioResampler("flt", "mono", 16000)
        sound = np.hstack(
            [mono.to_ndarray()[0] for frame in source.decode(audio=0) for mono in resampler.resample(frame)]
        )
    times = 5 + np.arange(100) / 10
    late = write_film(tmp_path / "late.mkv", panning(1, 100), times=times, sound=(8, sound[24000:72000]))
    speech = find_speech(Film(late), silent)
    assert (speech[0][0], speech[-1][1]) == pytest.approx((3, 6), abs=0.4)


def test_train_heads_writes_weights_that_run(video_data, hub, tmp_path):
    result = run("train", "heads", "--data", video_data, "-o", tmp_path / "weights", "--steps", 30)
    assert result.exit_code == 0
    assert HeadDetector(tmp_path / "weights" / "heads-1.onnx")(panning(1, 1)[0]).shape[1] == 5
    assert load_classifier(tmp_path / "weights" / "looks-1.npz").facings(np.zeros(1, LOOK)).sum() == pytest.approx(1)
