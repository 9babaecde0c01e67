import json
import lzma
from dataclasses import replace

import numpy as np
import pytest
from takes import perform, run, style

from kinescribe import Cue
from kinescribe.errors import InputError
from kinescribe.motion.model.files import load_model
from kinescribe.motion.text.timed import Timed
from kinescribe.performer import gaits, gestures, to_bvh
from kinescribe.scoring.evaluation import load_evaluations
from kinescribe.scoring.motion import cues_against, evaluate_examples
from kinescribe.scoring.systems import evaluate_text
from kinescribe.scoring.text import text_scores
from kinescribe.training.motion.datasets import read_examples

SAID = {"001": "a person walks forward, slowly", "002": "a person waves", "003": "someone kicks with the left leg"}
WANTED = {
    "001": ["A person walks forward slowly.", "someone strolls"],
    "002": ["a man waves his hand"],
    "003": ["a person kicks with the left foot", "someone kicks"],
}
EXPECTED = text_scores(list(SAID.values()), list(WANTED.values()))


def evaluate(*arguments):
    return run("evaluate", *arguments, "--no-neural")


def lines_of(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def written(folder, name, text):
    (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder / name


@pytest.fixture
def references(tmp_path):
    return written(tmp_path, "refs.jsonl", lines_of({"id": id, "sentences": own} for id, own in WANTED.items()))


def scores_of(*files, **options):
    (evaluation,) = evaluate_text(*files, **options)
    return evaluation.text["human"].scores


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.csv", "id,sentence\n" + "".join(f'{id},"{said}"\n' for id, said in reversed(SAID.items()))),
        (
            "a.CSV",
            "\ufeffCaptions\r\n\r\nMotion ID;Predicted caption\r\n"
            + "".join(f"{int(id)};{said}\r\n;\r\n" for id, said in SAID.items()),
        ),
        ("a.csv", "prediction\n" + "".join(f'"{said}"\n' for said in SAID.values())),
        ("a.txt", "".join(f"{id}.npy\t{said}\n" for id, said in reversed(SAID.items()))),
        ("a.txt", "\n".join(SAID.values())),
        ("a.txt", "\r\n\r\n".join(SAID.values()) + "\r\n\r\n"),
        ("a.json", json.dumps(SAID)),
        ("a.json", json.dumps(list(SAID.values()))),
        (
            "a.json",
            json.dumps([{"id": 9, "image_id": int(id), "caption": said} for id, said in SAID.items()], indent=1),
        ),
        ("a.jsonl", lines_of({"id": id, "prediction": [said, "a runner-up"]} for id, said in SAID.items())),
        ("a.jsonl.xz", lzma.compress(lines_of({"id": id, "text": said} for id, said in SAID.items()).encode())),
    ],
    ids=lambda value: value if len(value) < 12 else "",
)
def test_predictions_score_the_same_however_they_are_saved(tmp_path, references, name, text):
    assert scores_of(written(tmp_path, name, text), references) == pytest.approx(EXPECTED)


def test_references_may_be_rows_columns_or_several_files(tmp_path):
    said = written(tmp_path, "said.json", json.dumps(SAID))
    rows = "id,sentence\n" + "".join(f"{id},{one}\n" for id, own in WANTED.items() for one in own)
    columns = "id|Reference 1|Reference 2\n" + "".join(f"{id}|{'|'.join(own)}\n" for id, own in WANTED.items())
    firsts = json.dumps({id: own[0] for id, own in WANTED.items()})
    seconds = json.dumps({id: own[1] for id, own in WANTED.items() if own[1:]})
    for files in ({"rows.csv": rows}, {"columns.csv": columns}, {"1.json": firsts, "2.json": seconds}):
        paths = [written(tmp_path, name, text) for name, text in files.items()]
        assert scores_of(said, *paths) == pytest.approx(EXPECTED)


def test_an_empty_line_is_an_empty_prediction_and_shifts_nothing(tmp_path, references):
    (evaluation,) = evaluate_text(written(tmp_path, "a.txt", f"{SAID['001']}\n\n{SAID['003']}\n"), references)
    assert evaluation.predictions == {"001": [SAID["001"]], "002": [], "003": [SAID["003"]]}
    assert "empty predictions, scored as such: 1 (002)" in evaluation.notes


def test_empty_lines_in_different_places_do_not_slide_the_files_past_each_other(tmp_path):
    said = written(tmp_path, "said.txt", "he walks\nhe sits\n\n\nhe hops\n")
    wanted = written(tmp_path, "wanted.txt", "he walks\n\nhe runs\n\nhe hops\n")
    with pytest.raises(InputError, match=r"predictions with no reference: 1 \(2\)"):
        evaluate_text(said, wanted)
    (evaluation,) = evaluate_text(said, wanted, only_shared=True)
    assert evaluation.predictions == {"1": ["he walks"], "3": [], "5": ["he hops"]}


def test_a_file_of_several_systems_holds_its_own_references(tmp_path):
    records = [
        {"id": id, "sentences": own, "model_outputs": {"x": SAID[id], "copy": own[0]}} for id, own in WANTED.items()
    ]
    path = written(tmp_path, "all.jsonl", lines_of([*records, records[0]]))
    result = evaluate("text", path, "--json", "-o", tmp_path / "scores.json")
    first, second = map(json.loads, result.stdout.splitlines())
    assert (first["system"], first["text"]["human"]["scores"]) == ("x", pytest.approx(EXPECTED))
    assert second["text"]["human"]["scores"]["bleu_4"] == pytest.approx(100)
    assert "repeated rows, counted once: 1 (001)" in result.stderr
    assert [one.system for one in load_evaluations(tmp_path / "scores.json")] == ["x", "copy"]
    assert scores_of(path, path, system="x") == pytest.approx(EXPECTED)


def test_human_and_generated_references_are_never_pooled(tmp_path):
    table = "id,sentence,by_people\na,he waves at us,yes\na,a person walks far,no\nb,a person sits down,FALSE\n"
    said = written(tmp_path, "said.json", json.dumps({"a": "a person walks far", "b": "a person sits down"}))
    (evaluation,) = evaluate_text(said, written(tmp_path, "refs.csv", table))
    assert {name: (one.takes, one.scores["bleu_1"]) for name, one in evaluation.text.items()} == {
        "human": (1, 0),
        "generated": (2, pytest.approx(100)),
    }


def test_ids_that_one_side_lacks_are_refused_or_counted(tmp_path, references):
    said = written(tmp_path, "a.json", json.dumps({"001": SAID["001"], "002": SAID["002"], "007": "he hops"}))
    faults = ["takes with no prediction: 1 (003)", "predictions with no reference: 1 (007)"]
    refused, allowed = (evaluate("text", said, "--references", references, *more) for more in ([], ["--only-shared"]))
    assert (refused.exit_code, refused.stdout, allowed.exit_code) == (1, "", 0)
    assert all(fault in result.stderr for fault in faults for result in (refused, allowed))
    assert allowed.stdout.splitlines()[1].split() == ["Takes", "2"]


def test_ids_that_only_look_alike_are_kept_apart(tmp_path):
    said = written(tmp_path, "a.json", json.dumps({"1": "he sits", "01": "he walks"}))
    assert scores_of(said, written(tmp_path, "b.json", json.dumps({"01": "he walks", "1": "he sits"})))["bleu_2"] == 100


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.txt", "", "holds no sentences"),
        ("a.txt", "he walks\nhe sits\n", "2 sentences for 3 takes"),
        ("a.txt", "a\nb\nc\nd\n", "4 sentences for 3 takes"),
        ("a.csv", "001,he walks\n", "id,sentence"),
        ("a.csv", "id,sentence\n001,he walks, slowly\n", "line 2 has more cells"),
        ("a.csv", 'id,sentence\n001,"he walks\n002,he sits\n', "line 2 has a quotation mark"),
        ("a.csv", "id,sentence\n,he walks\n", "line 2 has no id"),
        ("a.csv", "id,sentence\n001,he walks\n001,he sits\n", "line 2 and line 3 both have the id"),
        ("a.jsonl", '{"id": 1, "text": "he walks"}\n{"id": 2, "te', "line 2"),
        ("a.jsonl", '{"id": 1, "text": "he walks"}\n{"id": 2}', "line 2 has no prediction"),
        ("a.json", '{"001": 5}', "other than text"),
        ("a.json", "[]", "has no predictions"),
        ("a.json", '{"x": "he walks"}', "give both the same ids"),
        ("a.json", json.dumps({"001": "go " * 1001}), "limit of 1000 words"),
        ("a.jsonl.xz", lzma.compress(b"{}" * 99)[:-9], "damaged"),
    ],
    ids=lambda value: value if len(value) < 30 and isinstance(value, str) else "",
)
def test_a_bad_file_gets_one_line(tmp_path, references, name, text, cause):
    result = evaluate("text", written(tmp_path, name, text), "--references", references)
    assert result.exit_code == 1
    (line,) = result.stderr.splitlines()
    assert name in line and cause in line


def test_sentences_are_not_scored_against_themselves(references):
    with pytest.raises(InputError, match="--references"):
        evaluate_text(references)


def test_scores_do_not_replace_an_input(tmp_path, references):
    said = written(tmp_path, "a.json", json.dumps(SAID))
    assert evaluate("text", said, "--references", references, "-o", said).exit_code == 1
    assert json.loads(said.read_text()) == SAID
    assert evaluate("text", said, "--references", references, "-o", tmp_path / "scores.csv").exit_code == 2


def test_a_published_model_gets_the_coco_scorers_figures(motion_data):
    scores = scores_of(motion_data / "text" / "humanml3d_test.jsonl.xz", system="motiongpt3")
    assert list(scores.values()) == pytest.approx([57.31, 39.90, 27.04, 18.34, 44.79, 53.17], abs=0.05)


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    """A wave and then a walk, labelled rightly in one file and as a wave and a jump in the other."""
    folder = tmp_path_factory.mktemp("studio")
    take = perform(gestures.wave(style(1), "left", 3), gaits.walk(style(2), 4, speed=1.3))
    rows = ["file,sentence,start,end,split"]
    for name, second in (("right.bvh", "walks forward"), ("wrong.bvh", "jumps")):
        (folder / name).write_text(to_bvh(take))
        rows += [f"{name},A person waves with the left hand.,1,3.8,test", f"{name},A person {second}.,5,9,test"]
    (folder / "sentences.csv").write_text("\n".join(rows))
    return folder


def test_a_model_is_scored_on_its_sentences_and_their_timing(studio, tmp_path):
    result = evaluate("motion", "--data", studio, "--beam", 2, "-o", tmp_path / "scores.json")
    (evaluation,) = load_evaluations(tmp_path / "scores.json")
    assert [text.takes for text in evaluation.text.values()] == [4, 2]
    assert evaluation.text["human"].scores["bleu_1"] > 60
    assert len(evaluation.text["human"].bleu_4_by_rank) == 2
    timing = evaluation.timing
    assert (timing.annotated, list(timing.segmentation.scored)) == (2, ["right.bvh"])
    assert timing.segment_f1 == pytest.approx(3 / 4)
    assert timing.continuous["iou"] > 0.5 and timing.continuous["verb_element_of"] == 1
    assert all(heading in result.stdout for heading in ("human sentences", "generated sentences", "no end token"))
    # Its own sentences, scored as another system's, give the same figures.
    (again,) = evaluate_text(tmp_path / "scores.json", studio)
    assert again.text == evaluation.text


def test_a_take_that_cannot_be_captioned_counts_as_an_empty_sentence(studio):
    example = next(one for one in read_examples(studio)[0] if one.segments)
    noise = np.random.default_rng(0).normal(size=example.body.positions.shape).astype(np.float32)
    evaluation = evaluate_examples([replace(example, body=replace(example.body, positions=noise))], load_model())
    assert evaluation.text["generated"].scores["bleu_1"] == 0
    assert (evaluation.timing.annotated, evaluation.timing.scored, evaluation.timing.continuous["iou"]) == (1, 0, None)
    assert "scored as empty" in evaluation.notes[0]


def test_an_empty_split_and_an_output_inside_the_data_are_refused(studio):
    assert "--split all" in evaluate("motion", "--data", studio, "--split", "validation").stderr
    kept = written(studio, "00001_annotations.json", '["he walks"]')
    assert "not kinescribe's own output" in evaluate("motion", "--data", studio, "-o", kept).stderr
    kept.unlink()


def test_cues_are_judged_only_where_the_annotation_can_judge_them():
    timed = [("stand", 0, 1), ("walk", 1, 3), ("other", 3, 4), ("sit", 4, 6), ("wave", 5.9, 9)]
    cues = [Cue(id="c", start=start, end=end, text="", action=action, confidence=1) for action, start, end in timed]
    judged, annotated = cues_against(cues, [Timed("walking", 0, 4), Timed("sitting", 4, 6)])
    assert [one.action for one in judged] == [one.action for one in annotated] == ["walk", "sit"]
