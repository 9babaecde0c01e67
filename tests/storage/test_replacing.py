"""What an output may replace: kinescribe's own untouched work, and nothing of a person's."""

import json
import shutil

import pytest
import writers
from drafts import drafted
from takes import run

import kinescribe
from kinescribe import OutputError
from kinescribe.export import formats_for
from kinescribe.review.edits.draft import Draft, stamp_of
from kinescribe.review.edits.kinds import ChangeCue, DeleteCue, NamePerson

LINES = "[p1 Thom] stands.", "[p2 Celia] sits.", "Rain falls."


@pytest.fixture(autouse=True)
def empty_log(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))


def refused(path, *command):
    """Why, once it is seen that the file is as it was."""
    before, result = path.read_bytes(), run(*command, "-o", path)
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1 and path.read_bytes() == before and path.name in line
    return line


def saved(description, path):
    kinescribe.save(description, path)
    return path


def corrected(path, *edits):
    draft = Draft(kinescribe.load(path), path, stamp_of(path))
    for edit in edits:
        draft.apply(edit)
        draft.save()
    return path


def test_a_capture_is_never_replaced_wherever_it_is(routine, bvh, tmp_path):
    (capture := tmp_path / "renamed.csv").write_text(writers.named_table(routine))
    assert "not kinescribe's own" in refused(capture, "describe", bvh)
    description = saved(kinescribe.describe(bvh), tmp_path / "take.json")
    assert "not kinescribe's own" in refused(capture, "export", description)
    assert "not kinescribe's own" in refused(capture, "live", bvh, "--fast")


@pytest.mark.parametrize("name", ["film.srt", "film.vtt", "notes.txt", "tool.py", "rig.xml", "other.mp4", "mine.json"])
def test_a_person_s_own_file_is_never_replaced(tmp_path, name):
    (own := tmp_path / name).write_text("1\n00:00:01,000 --> 00:00:02,000\nHello.\n")
    assert "not kinescribe's own" in refused(own, "export", saved(drafted(*LINES), tmp_path / "film.json"))


@pytest.mark.parametrize("format", formats_for(drafted(*LINES)), ids=lambda format: format.name)
def test_an_output_is_replaced_until_somebody_changes_it(tmp_path, format):
    path, moved = (tmp_path / f"{name}{format.suffix}" for name in ("out", "moved"))
    kinescribe.save(drafted(*LINES[:1]), path, format=format.name)
    first = path.rename(moved).read_bytes()
    kinescribe.save(drafted(*LINES[:2]), moved, format=format.name)
    assert moved.read_bytes() != first
    moved.write_bytes(moved.read_bytes().replace(b"5", b"6"))
    with pytest.raises(OutputError, match="changed since"):
        kinescribe.save(drafted(*LINES), moved, format=format.name)


def test_with_no_log_an_empty_file_a_draft_and_the_same_result_are_replaced(bvh, tmp_path, monkeypatch):
    (tmp_path / "empty.vtt").touch()
    monkeypatch.setenv("XDG_STATE_HOME", str(bvh))  # which is no folder
    for name, options in [("empty.vtt", []), ("empty.vtt", []), ("take.json", []), ("take.json", ["--to", 3])]:
        assert run("describe", bvh, "-o", tmp_path / name, *options).exit_code == 0
    assert kinescribe.load(tmp_path / "take.json").source.stretch == (0, 3)
    (tmp_path / "take.json").write_text((tmp_path / "take.json").read_text().replace("waves ", "salutes "))
    refused(tmp_path / "take.json", "describe", bvh)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: text.replace('",', '"', 1).encode(),
        lambda text: text[: len(text) // 2].encode(),
        lambda text: text.encode("utf-16"),
        lambda text: text.replace("Rain", "Pluie d'été").encode("cp1252"),
        lambda text: json.dumps(json.loads(text) | {"format": 99}).encode(),
    ],
)
def test_corrections_stay_protected_however_they_were_saved(bvh, tmp_path, spoil):
    path = corrected(saved(drafted(*LINES), tmp_path / "film.json"), ChangeCue("c1"))
    path.write_bytes(spoil(path.read_text()))
    refused(path, "describe", bvh)


def test_one_clip_s_corrections_never_replace_another_s(tmp_path):
    for clip in ("Walk", "Run"):
        (description := drafted(*LINES)).source.clip = clip
        corrected(saved(description, tmp_path / f"s.{clip}.json"), ChangeCue("c1"))
    assert "holds corrections" in refused(tmp_path / "s.Run.json", "export", tmp_path / "s.Walk.json")


@pytest.mark.parametrize("edit", [ChangeCue("c1", "Thom waits."), DeleteCue("c1"), NamePerson("p3", "Barley")])
def test_a_later_copy_replaces_an_earlier_one_and_not_the_reverse(tmp_path, edit):
    path = corrected(saved(drafted(*LINES), tmp_path / "film.json"), ChangeCue("c1", "Thom leans."))
    backup = shutil.copy(path, tmp_path / "backup.json")
    corrected(path, edit, ChangeCue("c2"))
    assert "holds corrections" in refused(path, "export", backup)
    assert run("export", path, "-o", backup).exit_code == 0 and backup.read_bytes() == path.read_bytes()


def test_copies_that_went_their_own_ways_replace_neither(tmp_path):
    mine = corrected(saved(drafted(*LINES), tmp_path / "mine.json"), ChangeCue("c3"))
    theirs = corrected(shutil.copy(mine, tmp_path / "theirs.json"), ChangeCue("c1", "Thom leans."))
    corrected(mine, ChangeCue("c1", "Thom waits."))
    refused(mine, "export", theirs)
    refused(theirs, "export", mine)


def test_a_program_may_save_what_it_loaded_unless_the_file_has_moved_on(tmp_path):
    path = corrected(saved(drafted(*LINES), tmp_path / "film.json"), ChangeCue("c1"))
    description = kinescribe.load(path)
    for text in ("Thom leans.", "Thom waits."):
        description.cues[0].text = text
        assert kinescribe.load(saved(description, path)).cues[0].text == text
    corrected(path, ChangeCue("c2", "Celia kneels."))
    with pytest.raises(OutputError, match="holds corrections"):
        kinescribe.save(description, path)


def test_a_draft_never_takes_the_place_of_its_corrected_export(bvh, tmp_path):
    path = corrected(saved(kinescribe.describe(bvh), tmp_path / "take.json"), ChangeCue("c1", "A person waits."))
    assert run("export", path, "-o", tmp_path / "take.vtt").exit_code == 0
    assert "holds corrected sentences" in refused(tmp_path / "take.vtt", "describe", bvh)
    assert run("export", corrected(path, DeleteCue("c1")), "-o", tmp_path / "take.vtt").exit_code == 0
