import json

import numpy as np
import pytest
from films import panning, write_film
from scripted import footage_of, script_of, write_script
from takes import run

import kinescribe
from kinescribe.film.grounding.joint.surroundings import body_box
from kinescribe.film.grounding.linker.link import link


def linked(shots, *texts, known=None, joined=True):
    """For each sentence, the letter that each of its names is linked to."""
    script, footage = script_of(*texts), footage_of(*shots, joined=joined)
    linking, letters = link(footage, script, known), "".join(shots).lower()
    return [
        {script.roles[role].name: letters[clip.figures[own[0]].tracks[0]] for role, own in links.items()}
        for clip, links in zip(linking.clips, linking.links, strict=True)
    ]


@pytest.mark.parametrize("joined", [True, False])
def test_one_shot_alone_names_a_person_who_is_small_elsewhere(joined):
    found = linked(["a", "Ba", "B"], "Thom sits.", "Thom faces Celia.", "Celia nods.", joined=joined)
    assert found == [{"Thom": "a"}, {"Thom": "a", "Celia": "b"}, {"Celia": "b"}]


def test_somebody_off_screen_is_not_linked_to_whoever_is_on_it():
    texts = ["Thom sits.", "Celia nods.", "Celia smiles.", "Thom calls to Celia.", "Thom waves."]
    assert linked(["a", "b", "b", "b", ""], *texts)[3:] == [{"Celia": "b"}, {}]


@pytest.mark.parametrize("count", [1, 30])
def test_two_who_always_come_together_stay_unlinked(count):
    assert linked(["ab"] * count, *["Thom and Celia stand."] * count) == [{}] * count


def test_one_known_face_settles_both():
    known = np.array([[0, 30.0], [0, 0]])
    assert linked(["ab"], "Thom and Celia stand.", known=known) == [{"Celia": "a", "Thom": "b"}]


def test_a_series_teaches_faces_with_nobody_ever_alone():
    rng, names = np.random.default_rng(0), dict(zip("abcd", ["Thom", "Celia", "Sam", "Ada"], strict=True))
    shots = ["".join(rng.permutation(list(names))[:2]) for _ in range(60)]
    meant = [shot[rng.integers(2)] for shot in shots]
    found = linked(shots, *(f"{names[letter]} nods." for letter in meant), joined=False)
    assert np.mean([one == {names[letter]: letter} for one, letter in zip(found, meant, strict=True)]) > 0.9


def test_a_body_is_three_heads_wide_and_six_tall():
    assert body_box(np.array([0.4, 0.1, 0.5, 0.2])) == pytest.approx([0.3, 0.1, 0.6, 0.7])


def test_a_film_with_nobody_in_it_links_nothing_and_a_mistimed_script_is_refused(tmp_path, hub):
    film = write_film(tmp_path / "film.mp4", panning(1, 48))
    (tmp_path / "cast.csv").write_text("Name;Pronoun\nThom;he\n")
    script = write_script(tmp_path / "script.vtt", (0, 1, "Thom waves."), (1, 2, "He sits."), (8, 9, "He leaves."))
    result = run("ground", film, script, "--cast", tmp_path / "cast.csv")
    assert result.stdout.splitlines()[:2] == ["0.0-1.0 s  Thom [?] waves.", "1.0-2.0 s  He [?] sits."]
    assert "0 of 3 mentions linked; can't tell which person is Thom; 1 of 3 cues start after" in result.stderr
    result = run("ground", film, write_script(script, (50, 51, "Thom waves.")))
    assert result.exit_code == 1 and "script.vtt: starts at 50.0 s, and the film ends at 2.0 s" in result.stderr
    assert run("ground", film, script, "-o", script).exit_code == 2


def test_a_real_script_is_grounded_and_names_another_copy_of_the_film(video_data, hub, tmp_path):
    from kinescribe.film.media.frames import Film

    source = Film(video_data / "films" / "friends.mp4")
    pictures = [frame.picture() for _, frame in source.frames_at(np.arange(0, 2, 1 / 6))]
    left, right = [[picture[:, edges].copy() for picture in pictures] for edges in (slice(320), slice(-320, None))]
    first = write_film(tmp_path / "one.mp4", left + right, rate=6)
    cues = [(0, 1, "Thom grins."), (1, 2, "He points."), (2, 3, "Sam listens."), (3, 4, "Sam turns to him.")]
    result = run("ground", first, write_script(tmp_path / "one.vtt", *cues), "-o", tmp_path / "one.json")
    assert "4 of 5 mentions linked" in result.stderr
    found = json.loads((tmp_path / "one.json").read_text())
    assert [(person["id"], person["name"], person["pronoun"]) for person in found["people"]] == [
        ("p1", "Thom", "he"),
        ("p2", "Sam", None),
    ]
    assert [
        [(one["person"], one["track"], one["previous_track"]) for one in cue["mentions"]] for cue in found["cues"]
    ] == [
        [("p1", "t1", None)],
        [("p1", "t1", "t1")],
        [("p2", "t2", None)],
        [("p2", "t2", "t2"), ("p1", None, None)],
    ]
    assert [person.name for person in kinescribe.track(first, cast=tmp_path / "one.json").people] == ["Thom", "Sam"]
    first.unlink()
    later = [frame.picture()[:400, :628].copy() for _, frame in source.frames_at(np.arange(6.2, 7.7, 1 / 6))]
    second = kinescribe.track(write_film(tmp_path / "two.mp4", later, rate=6), cast=tmp_path / "one.json")
    names = {person.id: person.name for person in second.people}
    assert [names[track.person] for track in sorted(second.tracks, key=lambda track: track.boxes[0][1])] == [
        "Thom",
        "Sam",
    ]


def test_what_each_is_said_to_do_tells_two_who_come_together_apart():
    script, footage = script_of("Thom sits while Celia dances."), footage_of("ab")
    fits = {(0, 0): np.array([-2.0, 2.0]), (0, 1): np.array([2.0, -2.0])}
    assert link(footage, script).links == [{}]
    assert link(footage, script, fits=fits).links == [{0: [1], 1: [0]}]


def test_the_one_clear_head_gets_the_name_though_it_looks_unlike_the_others():
    assert linked(["a", "b", "c"], "Thom sits.", "Thom nods.", "Thom waves.") == [{"Thom": one} for one in "abc"]
