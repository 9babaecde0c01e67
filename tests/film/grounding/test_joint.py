import json
import zipfile

import numpy as np
import pytest
import torch
from films import panning, write_film
from rich.console import Console
from scripted import footage_of, script_of, write_script
from takes import run

import kinescribe
from kinescribe import Person
from kinescribe.film.grounding.collection import find_titles
from kinescribe.film.grounding.joint.cues import spelled
from kinescribe.film.grounding.joint.decoding import choose
from kinescribe.film.grounding.joint.inputs import batch_of, shown
from kinescribe.film.grounding.joint.model import BUNDLED_JOINT, bundled_joint, load_joint
from kinescribe.film.grounding.linker.link import LinkedFilm, consensus, link
from kinescribe.film.media.frames import Film
from kinescribe.film.narrate.sentences import Seen
from kinescribe.motion.model.bundled import BUNDLED
from kinescribe.scoring.film.grounding import Grounded, Wanted, grounding_scores
from kinescribe.scoring.film.heads import read_heads
from kinescribe.scoring.film.meteor import meteor
from kinescribe.scoring.film.table import score_systems
from kinescribe.training.film.joint.examples import examples_of
from kinescribe.training.film.joint.recipe import train_joint


def consensus_alone(footage, evidence):
    return consensus(footage, evidence, np.zeros_like(evidence.priors))


def toy_film(seed, count):
    """The smaller of two people is always the one mentioned, so size alone gets it wrong."""
    rng, names = np.random.default_rng(seed), dict(zip("abc", ["Thom", "Celia", "Sam"], strict=True))
    pairs = [rng.permutation(list(names))[:2].tolist() for _ in range(count)]
    footage = footage_of(*(small + large.upper() for small, large in pairs))
    script = script_of(*(f"{names[small]} nods slowly." for small, _ in pairs), Thom="he", Celia="she", Sam=None)
    known = np.zeros((3, 3))
    for person, tracks in enumerate(footage.people):
        known[person, "abc".index(pairs[tracks[0] // 2][tracks[0] % 2])] = 300
    return LinkedFilm(footage, script, link(footage, script, known, consensus_alone))


def test_the_attention_learns_whom_to_mention_and_who_came_before(tmp_path):
    examples = list(examples_of(toy_film(0, 60)))
    model = train_joint(examples, "toy", ["body", "scene"], 120, tmp_path / "checkpoint", Console(quiet=True))
    (tmp_path / "toy.model").write_bytes(model.to_bytes())
    rows = score_systems([toy_film(1, 20)], {"toy": load_joint(tmp_path / "toy.model")}, ["predicted"])
    scores = {row.system: row.scores for row in rows}
    assert scores["toy"]["word"] > 0.9 and scores["toy"]["bleu_4"] + scores["toy"]["rouge_l"] > 90
    assert scores["LxA"]["grounding"] == scores["LxA+Sim"]["grounding"] == 0


def test_attention_covers_seven_previous_tracks_and_the_null_one_by_fifty_current():
    crowd = "".join(chr(0x4E00 + number) for number in range(60))
    footage, network = footage_of(crowd, crowd), bundled_joint().network
    batch = batch_of([shown(footage, footage.clip(3, 6), footage.clip(0, 3).figures)])
    with torch.no_grad():
        attention = network.attend(network.start(1), network.pairs(batch), batch.real).exp()
    assert attention[0, :, 1:].shape == (8, 50) and float(attention.sum()) == pytest.approx(1)


def test_the_bundled_model_links_a_person_to_their_own_previous_track_only():
    footage = footage_of("ab", "B", "C")
    before = footage.clip(0, 3).figures
    (same,), (new,) = (choose(bundled_joint(), shown(footage, footage.clip(at, at + 3), before)) for at in (3, 6))
    assert before[same.previous].person == 1 and new.previous is None
    clip = footage.clip(3, 6)
    assert choose(bundled_joint(), shown(footage, clip, clip.figures))[0].previous == 0


@pytest.mark.parametrize(("shot", "count"), [("aBc", 2), ("abcd", 3), ("", 0)])
def test_the_rule_mentions_the_largest_and_at_most_two_who_are_not_far_smaller(shot, count):
    clip = footage_of(shot).clip(0, 3)
    assert [figure.person for figure in clip.subjects()] == [figure.person for figure in clip.figures[:count]]


@pytest.mark.parametrize(
    ("pronoun", "linked", "text"),
    [
        ("she", True, "She rubs her eyes."),
        ("she", False, "Ada rubs her eyes."),
        ("they", True, "Ada rubs their eyes."),
        (None, True, "Ada rubs their eyes."),
    ],
)
def test_the_cast_picks_the_pronoun_whatever_the_token(pronoun, linked, text):
    ada = Person("p1", "person 1", "Ada", pronoun)
    sentence = spelled(["MaleCoref", "rubs", "his", "eyes", "."], [Seen(ada, "t2")], [linked], [Seen(ada, "t1")])
    assert sentence.text == text and sentence.mentions[0].previous_track == "t1"


def test_a_possessive_token_becomes_one_word():
    ada, thom = Seen(Person("p1", "", "Ada", "she"), "t1"), Seen(Person("p2", "", "Thom", "he"), "t2")
    tokens = ["MaleName", "takes", "FemaleCoref", "'s", "hand"]
    assert spelled(tokens, [thom, ada], [False, True], [ada]).text == "Thom takes her hand."
    assert spelled(tokens, [thom, ada], [False, False], []).text == "Thom takes Ada's hand."


def test_each_level_of_f1_needs_the_one_before():
    def wanted(track, previous, word):
        return Wanted(frozenset({track}), frozenset(previous), word)

    sentences = [
        ([Grounded(1, None, "MaleName")], [wanted(1, [], "MaleName"), wanted(2, [], "MaleName")]),
        ([Grounded(1, 1, "FemaleCoref"), Grounded(3, 1, "MaleCoref")], [wanted(1, [1], "MaleCoref")]),
        ([Grounded(2, 1, "MaleName")], [wanted(2, [], "MaleName")]),
    ]
    assert grounding_scores(sentences) == {"grounding": 6 / 8, "co_reference": 4 / 8, "word": 2 / 8}


def test_meteor_matches_stems_and_penalises_a_new_order():
    assert meteor(["the cat sits"], [["a dog", "The cats sit."]]) == pytest.approx(100 * (1 - 0.5 / 27))
    assert meteor(["sits cat the"], [["the cat sits"]]) == pytest.approx(50)
    assert meteor(["a b"], [["a b c d"]]) == pytest.approx(100 * 0.5 / 0.95 * (1 - 0.5 / 8))


def test_a_file_that_is_no_film_model_gets_one_line(tmp_path):
    film = write_film(tmp_path / "film.mp4", panning(1, 12))
    (tmp_path / "half.model").write_bytes(BUNDLED_JOINT.read_bytes()[:5000])
    with zipfile.ZipFile(tmp_path / "later.model", "w") as archive:
        archive.writestr("settings.json", '{"format": 2, "kind": "film"}')
    causes = {BUNDLED: "not a model for film", tmp_path / "half.model": "damaged", tmp_path / "later.model": "upgrade"}
    for model, cause in causes.items():
        result = run("describe", film, "--model", model)
        assert result.exit_code == 1 and cause in result.stderr and result.stderr.count("\n") == 1


def test_labels_are_read_as_a_spreadsheet_saves_them(tmp_path):
    path = tmp_path / "film.heads.csv"
    path.write_text("My labels\nName;Time;X;Y;Width;Height\n\nThom;1,5;0,1;0,2;0,25;0,5\n")
    ((time, name, box),) = read_heads(path)
    assert (time, name, box.tolist()) == (1.5, "Thom", [0.1, 0.2, 0.35, 0.7])
    path.write_text("time,name,x,y,width,height\n1,Thom,120,80,40,60\n")
    with pytest.raises(kinescribe.InputError, match=r"line 2 .* not pixels"):
        read_heads(path)


def test_the_published_layouts_are_found_and_original_names_win(tmp_path):
    names = [f"0001_A_Film_00.00.0{second}.500-00.00.0{second + 2}.000" for second in (4, 1, 7)]
    (tmp_path / "0001_A_Film").mkdir()
    for name in names[:2]:
        (tmp_path / "0001_A_Film" / f"{name}.avi").touch()
    (tmp_path / "LSMDC16_annos_training.csv").write_text(
        "".join(f"{name}\ta\tb\tc\td\tSOMEONE sits.\n" for name in names)
    )
    (tmp_path / "annotations-original.csv").write_text(f"{names[0]}\tThom sits.\n")
    (title,), notes = find_titles(tmp_path)
    assert title.lines == [(1.5, 3, "someone sits."), (4.5, 6, "Thom sits.")]
    assert notes == ["1 of 3 sentences have no clip, and are left out"]


@pytest.mark.parametrize("command", ["train", "evaluate"])
def test_a_folder_with_no_scripts_is_refused(tmp_path, command):
    (tmp_path / "film.mp4").touch()
    result = run(command, "film", tmp_path)
    assert result.exit_code == 1 and "holds no film with a script" in result.stderr


def test_a_model_trained_on_clips_describes_and_is_scored_on_a_film(video_data, hub, tmp_path):
    source = Film(video_data / "films" / "friends.mp4")
    pictures = [frame.picture() for _, frame in source.frames_at(np.arange(0, 2, 1 / 6))]
    left, right = [[picture[:, edges].copy() for picture in pictures] for edges in (slice(320), slice(-320, None))]
    clips, films, model = tmp_path / "clips", tmp_path / "films", tmp_path / "own.model"
    clips.mkdir(), films.mkdir()
    rows = [(left[:6], "Thom grins."), (left[6:], "He grins."), (right, "Sam grins.")]
    names = [f"0001_Film_00.00.0{2 * place}.000-00.00.0{2 * place + 1}.000" for place in range(3)]
    for name, (own, _) in zip(names, rows, strict=True):
        write_film(clips / f"{name}.avi", own, rate=6)
    (clips / "annotations-original.csv").write_text(
        "".join(f"{name}\t{row[1]}\n" for name, row in zip(names, rows, strict=True))
    )
    result = run("train", "film", clips, "-o", model, "--steps", 60)
    assert "3 of 3 people in them linked" in result.stderr and not model.with_suffix(".checkpoint").exists()

    film = write_film(films / "film.mp4", left + right, rate=6)
    (tmp_path / "cast.csv").write_text("name,person\nAda,p1\n")
    described = kinescribe.describe(film, model=model, cast=tmp_path / "cast.csv")
    assert described.model == "own"
    assert [(cue.text, cue.mentions[0].track) for cue in described.cues] == [
        ("Ada grins.", "t1"),
        ("Person 2 grins.", "t2"),
    ]

    write_script(films / "film.vtt", (0, 2, "Thom grins."), (2, 4, "Sam grins."))
    boxes = [
        ",".join(map(str, [box[0], name, *box[1:]]))
        for name, box in zip(["Thom", "Thom"], (track.boxes[3] for track in described.tracks), strict=True)
    ]
    (films / "film.heads.csv").write_text("\n".join(["time,name,x,y,width,height", *boxes, "1,Sam,0.9,0.9,0.1,0.1"]))
    scores = json.loads(run("evaluate", "film", films, "--model", model, "--json").stdout)
    assert scores["tracking"]["track_recall"] == pytest.approx(2 / 3) and scores["tracking"]["link_precision"] == 0.5
    assert {row["system"] for row in scores["rows"]} == {str(model), "Center", "LxA", "LxA+Sim", "LxA+People"}
    assert scores["rows"][0]["scores"]["grounding"] == pytest.approx(2 / 3)
