"""Faces as evidence, people's numbers, and portraits that show every track."""

import numpy as np
import onnx
import pytest
from drafts import drafted
from films import head_track
from pages import saved_with_film
from PIL import Image

import kinescribe
from kinescribe.film.faces.alignment import FaceFinder
from kinescribe.film.faces.evidence import FaceEvidence
from kinescribe.film.faces.recogniser import FaceRecogniser, find_recogniser
from kinescribe.film.identity.looks import LOOK
from kinescribe.film.identity.numbering import numbered_by_looks
from kinescribe.film.identity.people import find_people, seen_together
from kinescribe.film.identity.portraits import main_part, origin_in, write_portraits
from kinescribe.film.media.frames import Film
from kinescribe.film.networks.graph import Graph
from kinescribe.film.networks.matcher import unit

TRACKS = [
    head_track(start, start + 2, (x, 0.3), shot=start)
    for start, x in [(0, 0.2), (0, 0.8), (3, 0.5), (6, 0.5), (9, 0.5)]
]


def faces_of(letters, shared):
    """`shared` is how much all of a network's embeddings have in common: little for SFace, and most for dlib's."""
    rng = np.random.default_rng(0)
    common, *own = rng.normal(size=(4, 128))
    return [
        unit(shared * common + own[ord(letter) - 97] + 0.3 * rng.normal(size=128) + 0.5 * rng.normal(size=(4, 128)))[
            : 4 * (letter != "c")
        ]
        for letter in letters
    ]


@pytest.mark.parametrize("shared", [0, 3])
def test_the_film_calibrates_any_recogniser(shared):
    odds = FaceEvidence.of(faces_of("ababc", shared), seen_together(TRACKS)).odds(slice(None))
    assert min(odds[0, 2], odds[1, 3]) > 2 and max(odds[0, 3], odds[2, 3]) < -2 and not odds[4].any()


def test_faces_part_two_who_look_alike_and_keep_the_numbers_that_looks_gave():
    looks = np.zeros(len(TRACKS), LOOK)
    classifier = type("Alike", (), {"odds_same": lambda one, other: np.full((len(one), len(other)), 2.0)})
    tracks, faces = TRACKS[2:4], FaceEvidence.of(faces_of("ab", 0), seen_together(TRACKS[2:4]))
    by_looks, by_faces = (find_people(tracks, looks[:2], classifier, one) for one in (None, faces))
    assert (by_looks, by_faces) == ([[0, 1]], [[0], [1]])
    assert numbered_by_looks(by_faces, by_looks, tracks) == [{1: [0]}, {2: [1]}]
    assert numbered_by_looks([[0, 2], [1], [3, 4]], [[0], [1], [2], [3]], TRACKS) == [
        {1: [0], 3: [2]},
        {2: [1]},
        {4: [3], 5: [4]},
    ]


def recogniser_file(path, scales):
    graph = Graph(exact=True)
    face = graph.input("face", shape=[1, 3, 96, 96])
    face = graph("Mul", graph("Sub", face, 127.5), 1 / 127.5) if scales else face
    path.write_bytes(graph.to_bytes([graph("AveragePool", face, kernel_shape=[12, 12], strides=[12, 12])]))
    return path


def test_a_recogniser_gets_pixels_in_the_size_and_scale_that_it_takes(tmp_path):
    face = np.random.default_rng(0).integers(0, 256, (96, 96, 3), np.uint8)
    one, other = (FaceRecogniser(recogniser_file(tmp_path / f"{scales}.onnx", scales)) for scales in (True, False))
    assert one.side == 96 and one([face]) == pytest.approx(other([face]), abs=1e-4)


def test_the_users_recogniser_must_work_but_the_default_may_be_missing(tmp_path):
    for content in (b"", b"not a network", onnx.ModelProto().SerializeToString()):
        (tmp_path / "own.onnx").write_bytes(content)
        with pytest.raises(kinescribe.ModelError, match=r"own\.onnx: is not a face recogniser"):
            find_recogniser(tmp_path / "own.onnx", None)
    assert "is not among the models" in find_recogniser(None, tmp_path).why


def test_a_face_is_set_upright_and_a_couch_has_none(video_data):
    ((_, frame),) = Film(video_data / "films" / "friends.mp4").frames_at([7])
    picture, finder = frame.picture(), FaceFinder()
    face = finder.face_in(picture, np.array([0.14, 0.13, 0.33, 0.46]), 112)
    turned = np.asarray(Image.fromarray(picture).rotate(15, center=(0.235 * picture.shape[1], 0.3 * len(picture))))
    assert (
        np.corrcoef(face.ravel(), finder.face_in(turned, np.array([0.14, 0.13, 0.33, 0.46]), 112).ravel())[0, 1] > 0.8
    )
    assert finder.face_in(picture, np.array([0.4, 0.6, 0.6, 0.9]), 112) is None


def test_a_portrait_shows_every_track_the_least_alike_first(tmp_path):
    description = kinescribe.load(saved_with_film(drafted(*["[p1 Ann] sits."] * 3), tmp_path / "film.mp4"))
    for track, likeness in zip(description.tracks[::3], (0.9, 0.8, 0.1), strict=True):
        track.likeness = likeness
    description.tracks[0].boxes[0] = (0, 0.1, 0.3, 0.15, 0.6)  # seen largest
    write_portraits(description, tmp_path / "film.mp4", tmp_path / "cast")
    sheet = Image.open(tmp_path / "cast" / "p1.jpg")
    main, first, second = (sheet.getpixel(place)[0] for place in [(192, 256), (480, 128), (480, 384)])
    assert main < second < first  # the film gets lighter as it goes
    assert origin_in(sheet).time == 2 and main_part(sheet).size == (384, 512)
