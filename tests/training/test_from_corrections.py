"""Corrected descriptions as data for `train motion` and `train film`."""

import numpy as np
import pytest
import writers
from data_sets import play
from msgspec.structs import replace
from rich.console import Console
from scripted import STEP, footage_of, recognise
from takes import account, actions, describe_positions, perform, run, style

import kinescribe
from benchmarks import novelties
from kinescribe.description import Cue, Description, Mention, Person, Source, Track
from kinescribe.film.grounding.collection import find_titles
from kinescribe.film.grounding.joint.cues import tell
from kinescribe.film.grounding.reviewed import reviewed_film
from kinescribe.motion.kinematics.joints import ADULT_LEG_METRES
from kinescribe.motion.model.files import load_model
from kinescribe.motion.readers import Given
from kinescribe.performer import gestures, moves, to_bvh
from kinescribe.review.edits.applying import applied
from kinescribe.review.edits.kinds import AddCue, ChangeCue, DeleteCue, NamePerson
from kinescribe.storage.files import sha256_of
from kinescribe.training.film.joint.examples import examples_of
from kinescribe.training.film.joint.recipe import train_joint
from kinescribe.training.motion.datasets import read_examples
from kinescribe.training.motion.datasets.own.folder import OwnData, body_of
from kinescribe.training.motion.teaching import corpus
from kinescribe.training.motion.teaching.planning import plan_moves


def saved(description, path, *edits):
    for edit in edits:
        description = applied(edit, description)
    path.write_text(description.to_json())
    return path


def described(path, *performed):
    path.write_text(to_bvh(perform(*performed)))
    return kinescribe.describe(path)


def cue_of(description, action):
    return next(cue for cue in description.cues if cue.action == action)


def planned(place):
    return plan_moves(OwnData.read(place).rows, body_of, load_model())


def test_corrections_change_what_the_motion_model_says(tmp_path, monkeypatch):
    """A new move, and a known one that this studio doesn't want named."""
    for seed in range(6):
        draft = described(tmp_path / f"{seed}.bvh", novelties.lasso(style(seed)), gestures.clap(style(seed)))
        twirl, clap = actions(draft)
        edits = [ChangeCue(twirl.id, "A person twirls."), ChangeCue(clap.id, "A person stands.")]
        saved(draft, tmp_path / f"{seed}.json", *edits, NamePerson("p1", "Anna Berg", "she"))
    saved(described(tmp_path / "untouched.bvh", moves.kick(style(0))), tmp_path / "untouched.json")
    monkeypatch.setattr(corpus, "_SYNTHETIC_ROUNDS", 8)
    result = run("train", "motion", "--data", tmp_path, "-o", tmp_path / "own.model", "--steps", 200)
    assert result.exit_code == 0 and "skipped descriptions that nobody corrected: 1" in result.stderr
    new = perform(novelties.lasso(style(99), "left"), gestures.clap(style(99)), moves.kick(style(99), "right"))
    assert [cue.action for cue in actions(describe_positions(new.positions))][1:] == ["clap", "kick"]
    after = describe_positions(new.positions, model=tmp_path / "own.model")
    assert [one for one in account(after) if one[0] != "other"] == [("twirl", "left"), ("kick", "right")]


@pytest.mark.parametrize("place", ["take.json", "take.bvh.json", "fixes/day 1/Other Name.JSON"])
def test_a_description_is_found_alone_or_in_a_folder_wherever_its_take_is(bvh, tmp_path, monkeypatch, place):
    monkeypatch.chdir(tmp_path)
    draft, path = kinescribe.describe(bvh.name), tmp_path / place
    path.parent.mkdir(parents=True, exist_ok=True)
    kick = cue_of(draft, "kick")
    saved(draft, path, ChangeCue(kick.id, "A person kicks a ball."), NamePerson("p1", "Skip"))
    monkeypatch.chdir(tmp_path.parent)
    for data in (path, path.parent, tmp_path):
        examples, _ = read_examples(data)
        (written,) = [one for one in examples if one.by_people]
        assert written.sentences == ["A person kicks a ball."]
        assert len(written.body.positions) == pytest.approx(30 * (kick.end - kick.start), abs=1)
        assert any(one.sentences == [cue_of(draft, "wave").text] for one in examples)
    bvh.write_text("another take")
    advice = r"has changed since it was described; put .* beside it, or .*--carry-over"
    with pytest.raises(kinescribe.InputError, match=advice):
        read_examples(path)


def test_a_description_says_which_clip_and_which_performer(tmp_path):
    kick, wave = (writers.Armature.of(play([action]).posed) for action in ("kick", "wave"))
    (tmp_path / "rig.glb").write_bytes(writers.glb(*writers.gltf({"One": [kick], "Two": [wave]})))
    draft = kinescribe.describe(tmp_path / "rig.glb", clip="Two")
    saved(draft, tmp_path / "rig.Two.json", ChangeCue(cue_of(draft, "wave").id, "A person greets."))
    walk, jump = (writers.mvnx(play([action]).posed) for action in ("walk", "jump"))
    (tmp_path / "pair.mvnx").write_text(walk[: walk.rindex("</mvnx>")] + jump[jump.index("<subject") :])
    draft = kinescribe.describe(tmp_path / "pair.mvnx")
    edits = [
        ChangeCue(cue_of(draft, "jump").id, "The second person leaps at the first person."),
        NamePerson("p2", "Bo"),
    ]
    saved(draft, tmp_path / "pair.json", *edits)
    rows = [row for row in OwnData.read(tmp_path).rows if row.is_by_a_person]
    assert [(row.sentence, account(describe_positions(body_of(row).positions))[0][0]) for row in rows] == [
        ("A person leaps at somebody.", "jump"),
        ("A person greets.", "wave"),
    ]


def test_a_take_with_no_rate_of_its_own_is_read_as_it_was_described(routine, tmp_path):
    np.save(tmp_path / "take.npy", routine.positions.repeat(2, axis=0) * ADULT_LEG_METRES)
    draft = kinescribe.describe(tmp_path / "take.npy", fps=60, layout="kinescribe")
    saved(draft, tmp_path / "take.json", ChangeCue(cue_of(draft, "kick").id))
    (tmp_path / "take.npy").rename(tmp_path / "renamed.npy"), (tmp_path / "take.json").rename(tmp_path / "renamed.json")
    examples, _ = read_examples(tmp_path, given=Given(layout="kinescribe"))
    assert len(examples[-1].body.positions) == pytest.approx(len(routine.positions), abs=1)


@pytest.mark.parametrize(
    ("text", "action", "sentence", "name"),
    [
        ("Anna twirls.", "wave", "A person twirls.", None),  # only the text was changed, in an editor
        ("Anna Berg greets a friend", "twirl", "A person greets a friend", "twirl"),
        ("She waves twice.", "wave", "She waves twice.", "wave"),
        ("A person twirls.", "other", "A person twirls.", None),
        ("A person moves the left arm while standing.", None, "A person moves the left arm while standing.", "other"),
        ("A person moves a chair.", "other", "A person moves a chair.", None),
    ],
)
def test_a_rewritten_cue_gives_its_sentence_and_action(bvh, text, action, sentence, name):
    draft = kinescribe.describe(bvh)
    draft.cues = [replace(cue_of(draft, "wave"), text=text, action=action, edited=True)]
    draft.people[0].name = "Anna Berg"
    (row,) = OwnData.read(saved(draft, bvh.with_suffix(".json"))).rows
    assert (row.sentence, row.action) == (sentence, name)


def test_a_cue_that_cannot_teach_is_skipped_and_unnamed_time_teaches_nothing(bvh):
    draft = kinescribe.describe(bvh)
    wave, walk, kick = actions(draft)
    edits = [ChangeCue(kick.id, "A person jumps."), ChangeCue(wave.id, "A person twirls."), DeleteCue(walk.id)]
    (move,), notes = planned(saved(draft, bvh.with_suffix(".json"), *edits, AddCue("A person claps.", 0, 0.2)))
    assert move.action.name == "jump" and len(notes) == 2
    assert "of take.json shows a move of under 0.4 s" in notes[0] and "1 of 'twirl'" in notes[1]
    labels = corpus._labels([(0, move.demos[0])], [move])[:, move.track] >= corpus.label_of(0)
    assert labels[round(15 * (walk.start + walk.end))] and not labels[round(15 * (wave.start + wave.end))]


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ([], "holds no corrections; correct or confirm cues with `kinescribe view`"),
        ([DeleteCue("c2")], "deleting or naming alone teaches nothing"),
        ([ChangeCue("c2")], "already names every example"),
        ([ChangeCue("c2", "A person twirls.")], "too few examples of a new move (1 of 'twirl' on cue c2 of take"),
    ],
)
def test_descriptions_that_teach_nothing_are_refused_in_one_line(bvh, tmp_path, edits, message):
    saved(kinescribe.describe(bvh), bvh.with_suffix(".json"), *edits)
    result = run("train", "motion", "--data", tmp_path, "-o", tmp_path / "own.model")
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 1 and message in line and not (tmp_path / "own.model").exists()


def test_a_damaged_description_is_not_passed_over(bvh):
    path = saved(kinescribe.describe(bvh), bvh.with_suffix(".json"), ChangeCue("c2"))
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(kinescribe.InputError, match=r"take\.json: is not a description"):
        read_examples(path.parent)


def film_of(footage, owners, cues, people):
    """Its tracks are numbered backwards, as another release might."""
    tracks = [
        Track(f"t{number}", owner, [(time, *box[:2], *(box[2:] - box[:2])) for time, box in zip(*rows, strict=True)])
        for number, (owner, track) in enumerate(list(zip(owners, footage.tracks, strict=True))[::-1])
        for rows in [(track.times.tolist(), track.boxes)]
    ]
    cues = [replace(cue, start=STEP * at, end=STEP * (at + 1)) for at, cue in enumerate(cues)]
    source = Source("film.mp4", None, "", "film", STEP * len(cues), 24)
    return Description(source=source, model="film-1", cues=cues, people=people, tracks=tracks, edited=True)


def cue(text, *mentions, edited=True):
    marks = [Mention((at := text.index(words), at + len(words)), who, form) for words, who, form in mentions]
    return Cue("c", 0, 0, text, mentions=marks, edited=edited)


def test_a_films_people_and_mentions_stand_in_for_the_linker():
    footage = footage_of("aB", "Ab", "a", "b", "ab", "a", "a", joined=False)
    people = [Person("p1", "person 1", "Ada", "they"), Person("p2", "the person in red", pronoun="he")]
    stale = replace(cue("Ada waves.", ("Ada", "p1", "name")), text="Slowly the person in red sits.")
    cues = [
        cue("Ada looks at the person in red.", ("Ada", "p1", "name"), ("the person in red", "p2", "label")),
        cue("Their hat falls.", ("Their", "p1", "pronoun")),
        cue("The person in red shouts.", ("The person in red", "p2", "label")),  # off screen
        cue("Thom enters."),  # a name that no person has
        stale,
        cue("Text: THE END.", edited=False),
        cue("Rain falls."),
    ]
    film = reviewed_film(film_of(footage, ["p1", "p2"] * 4 + ["p1"] * 2, cues, people), footage, recognise)
    assert film.footage.people == [[0, 2, 4, 6, 8, 9], [1, 3, 5, 7]]
    assert [(" ".join(one.tokens), [each.figures for each in one.targets]) for one in examples_of(film)] == [
        ("NeutralName looks at MaleName .", [[2], [1]]),
        ("NeutralCoref 's hat falls .", [[1]]),
        ("MaleName shouts .", []),
        ("NeutralName enters .", []),
        ("slowly MaleName sits .", [[2]]),
        ("rain falls .", []),
    ]


def test_corrections_outweigh_a_films_other_sentences(tmp_path):
    footage, people = footage_of(*["aB"] * 12), [Person("p1", "person 1", "Ada"), Person("p2", "person 2", "Sam")]
    left, written = cue("Sam stands.", ("Sam", "p2", "name"), edited=False), cue("Ada fidgets.", ("Ada", "p1", "name"))
    description = film_of(footage, ["p1", "p2"] * 12, [left, left, written] * 4, people)
    examples = list(examples_of(reviewed_film(description, footage, recognise)))
    model = train_joint(examples, "own", ["body", "scene"], 80, tmp_path / "checkpoint", Console(quiet=True))
    description.tracks.reverse()
    assert tell(model, footage, description, [(0, STEP)])[0].text == "Ada fidgets."


def test_a_corrected_description_comes_before_the_script_beside_its_film(tmp_path):
    (film := tmp_path / "film.mp4").write_bytes(b"a film")
    (tmp_path / "film.vtt").write_text("WEBVTT\n\n00:00.000 --> 00:02.000\nThom grins.\n")
    source = Source("C:\\films\\film.mp4", None, sha256_of(film), "film", 2, 24)
    draft = Description(source=source, model="film-1", cues=[])
    path = saved(draft, tmp_path / "film.json")
    (title,), notes = find_titles(tmp_path)
    assert title.lines and not title.corrected and notes == ["skipped descriptions that nobody corrected: 1"]
    with pytest.raises(kinescribe.InputError, match="holds no corrections"):
        find_titles(path)
    saved(replace(draft, edited=True), path)
    for place in (tmp_path, path):
        (title,), notes = find_titles(place)
        assert title.corrected and title.files == [film] and not notes
    with pytest.raises(kinescribe.InputError, match="are for `train film`: 1"):
        read_examples(tmp_path)
