"""Corrections are used, or else mentioned, by every command that meets their take or film."""

import json

import pytest
import writers
from drafts import drafted
from pages import saved_with_film
from takes import perform, run, style

import kinescribe
from kinescribe import InputError
from kinescribe.performer import gaits, gestures, to_bvh
from kinescribe.progress import silent
from kinescribe.review.edits.kinds import ChangeCue, DeleteCue, NamePerson
from kinescribe.review.opening.carry_over import carried_over
from kinescribe.review.opening.opened import open_file

SALUTE = "A person salutes the flag."


def opened(path, source=None, save=None, **options):
    return open_file(path, source, save, silent, **options)


def cue_of(description, action):
    return next(cue for cue in description.cues if cue.action == action)


def corrected(path, *edits, **options):
    """With no edits, the wave becomes a salute."""
    draft = opened(path, **options).draft()
    for edit in edits or [ChangeCue(cue_of(draft.description, "wave").id, SALUTE)]:
        draft.apply(edit)
    draft.close()
    return draft.path


def texts(found):
    return [one.text for one in found]


def save_again(path):
    path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_describe_names_the_corrections_whatever_they_are_called(bvh, encoding):
    assert "corrections" not in run("describe", bvh, "-o", bvh.with_name("draft.json")).stderr
    path = corrected(bvh).rename(bvh.with_name("checked.json"))
    path.write_text(json.dumps(json.loads(path.read_text()), sort_keys=True, indent=4), encoding=encoding)
    result = run("describe", bvh, "-o", bvh.with_suffix(".vtt"))
    assert result.exit_code == 0 and "checked.json holds corrections that this draft lacks" in result.stderr
    assert "checked.json holds corrections that aren't shown" in opened(bvh).notes[0]


def test_corrections_with_a_slip_are_mentioned_and_left_alone(bvh, tmp_path):
    path = corrected(bvh)
    path.write_text(spoilt := path.read_text().replace(f'{SALUTE}"', SALUTE))
    told = run("describe", bvh).stderr, opened(bvh).notes[0], run("index", tmp_path, "--db", tmp_path / "db").stderr
    assert all("take.json may hold corrections, but is not a description" in one for one in told)
    assert corrected(bvh) != path and path.read_text() == spoilt


def test_the_index_follows_corrections_as_they_come_and_go(bvh, tmp_path):
    db = tmp_path / "db"
    kinescribe.index(tmp_path, db)
    (wave,) = kinescribe.find("wave", db)
    path = corrected(bvh)
    assert kinescribe.find("wave", db) == [] and "index` again" in kinescribe.find("wave", db).notes[0]
    assert len(kinescribe.find("kick", db)) == 1
    assert [kinescribe.index(tmp_path, db).described for _ in range(2)] == [1, 0]
    assert kinescribe.find("wave", db) == [] and not kinescribe.find("kick", db).notes
    assert [(one.text, one.frames) for one in kinescribe.find("saluting", db)] == [(SALUTE, wave.frames)]
    assert len(kinescribe.find("salute then kick", db)) == len(kinescribe.find("walk", db)) == 1
    path.unlink()
    kinescribe.index(tmp_path, db)
    assert kinescribe.find("wave", db) == [wave] and kinescribe.find("salute", db) == []


def test_a_corrected_stretch_is_indexed_with_the_rest_of_its_take(bvh, tmp_path):
    corrected(bvh, end=cue_of(kinescribe.describe(bvh), "walk").start)
    kinescribe.index(tmp_path, tmp_path / "db")
    assert [len(kinescribe.find(query, tmp_path / "db")) for query in ("wave", "salute", "kick")] == [0, 1, 1]


def test_a_corrected_film_is_indexed_as_it_is(tmp_path):
    saved_with_film(drafted("[p1 Thom] stands."), film := tmp_path / "film.webm")
    corrected(film, ChangeCue("c1", "Thom lights a candle."))
    kinescribe.index(tmp_path, tmp_path / "db")
    assert texts(kinescribe.find("candle", tmp_path / "db")) == ["Thom lights a candle."]


def test_a_stretch_reopens_and_never_passes_for_the_whole(bvh):
    part = corrected(bvh, start=0.5, end=4)
    assert SALUTE in texts(opened(bvh, start=0.5, end=4).description.cues)
    whole = opened(bvh)
    assert whole.description == kinescribe.describe(bvh) and whole.kept_in != part
    assert "take.json holds corrections of 0.5-4 s" in whole.notes[0]
    corrected(bvh, DeleteCue("c1"))
    assert opened(bvh, start=0.5, end=4).kept_in == part
    later = opened(bvh, start=5, end=6)
    assert later.kept_in == whole.kept_in and later.as_asked().source.stretch == (5, 6)


def test_a_stored_draft_of_a_stretch_is_not_shown_as_the_whole_even_if_it_is_unmarked(bvh):
    stored = json.loads(kinescribe.describe(bvh, end=4).to_json())
    del stored["source"]["stretch"]
    bvh.with_suffix(".json").write_text(json.dumps(stored))
    assert opened(bvh).description == kinescribe.describe(bvh)


def test_the_same_film_command_reopens_the_work_and_heeds_new_subtitles(tmp_path):
    saved_with_film(drafted("[p1 Thom] stands.", "Rain falls.", dialogue=[(3, 4)]), film := tmp_path / "film.webm")
    (subtitles := tmp_path / "film.vtt").write_text("WEBVTT\n\n00:03.000 --> 00:04.000\nHello.\n")
    stored = kinescribe.load(corrected(film, ChangeCue("c1", "Thom waits.")))
    assert opened(film, subtitles=subtitles, start=1, end=8).description == stored
    subtitles.write_text("WEBVTT\n\n00:00.000 --> 00:02.000\nHello.\n")
    again = opened(film, subtitles=subtitles)
    first, second = again.description.cues
    assert (first.text, second) == ("Thom waits.", stored.cues[1]) and 2 <= first.spoken[0] < 3
    assert again.notes == ["These subtitles give other dialogue than was stored. That changes when c1 can be spoken."]


@pytest.mark.parametrize("names_the_description", [False, True])
def test_corrections_are_carried_over_to_a_take_that_was_saved_again(bvh, names_the_description):
    path = corrected(bvh)
    before, earlier = path.read_bytes(), kinescribe.load(path)
    save_again(bvh)
    assert "earlier version" in opened(bvh).notes[0] and "--carry-over" in run("describe", bvh).stderr
    with pytest.raises(InputError, match="--carry-over"):
        opened(path, bvh)
    carried = opened(path, bvh, carry_over=True) if names_the_description else opened(bvh, carry_over=True)
    assert carried.description.cues == earlier.cues and carried.picture and path.read_bytes() == before
    assert (opened(bvh).description, opened(bvh).notes) == (carried.description, [])
    assert opened(bvh, carry_over=True).kept_in == carried.kept_in


def test_only_a_person_s_own_sentences_are_carried_to_a_take_that_changed(bvh):
    corrected(bvh)
    corrected(bvh, NamePerson("p1", "Anna"))
    bvh.write_text(to_bvh(perform(gestures.wave(style(1), "left", 3), gaits.run(style(2), 3))))
    cues = opened(bvh, carry_over=True).description.cues
    assert [cue.text for cue in cues if cue.doubt] == ["Anna salutes the flag."]
    assert {"wave", "walk", "kick", "run"} & {cue.action for cue in cues} == {"run"}
    assert all(cue.text.startswith("Anna") for cue in cues)


def test_a_recut_film_keeps_its_names_and_none_of_the_old_heads():
    earlier = drafted("[p1 Thom] waits.", "Rain falls.", "[p1 Thom] leaves.", p1=("Thom", "he"))
    earlier.cues[0].edited = earlier.cues[2].edited = True
    carried, note = carried_over(earlier, drafted("[p1 The person in red] sits.", "Snow falls."))
    assert texts(carried.cues) == ["Thom waits.", "Snow falls."] and "1 more start after its end" in note
    assert [(one.person, one.track) for one in carried.cues[0].mentions] == [("p4", None)]


def test_a_file_of_several_clips_opens_at_its_first(routine, tmp_path):
    rig = writers.Armature.of(routine)
    (path := tmp_path / "rig.glb").write_bytes(writers.glb(*writers.gltf({"One": [rig], "Two": [rig]})))
    assert corrected(path).name == "rig.One.json"
    other = opened(path).open_clip("Two")
    assert (other.clips, other.kept_in.name, other.notes) == (["One", "Two"], "rig.Two.json", [])
