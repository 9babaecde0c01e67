import io
import zipfile

import numpy as np
import pytest
import torch
from rich.console import Console
from takes import REST_SECONDS, account, actions, describe_positions, perform, style

import kinescribe
from kinescribe.library.query import parse
from kinescribe.motion.actions import ACTIONS, Action
from kinescribe.motion.features import features, step_centres
from kinescribe.motion.grammar import SLOTS
from kinescribe.motion.model import Encoding
from kinescribe.motion.model_archive import load_model, pack
from kinescribe.motion.model_file import BUNDLED
from kinescribe.motion.readers import Given
from kinescribe.motion.recognise import proposals
from kinescribe.motion.wording import DECODER_INPUTS, POSITIONS
from kinescribe.performer import Controls, gaits, gestures, moves, novelties, pose, to_bvh
from kinescribe.training.motion.label_sets import ARMS, BODY
from kinescribe.training.motion.memory import MEMBER, Memory
from kinescribe.training.motion.teaching import practice, teach, traits
from kinescribe.training.motion.teaching.naming import known_keys, wording_of
from kinescribe.training.motion.teaching.pupil import Pupil
from kinescribe.training.motion.teaching.recovery import recover_decoder, recover_encoder

KNOWN = known_keys(ACTIONS.values())


def studio(folder, rows):
    """Each row is the moves of a take, then its sentence, start, end and action."""
    folder.mkdir()
    lines = ["file,sentence,start,end,action"]
    for number, (performed, *cells) in enumerate(rows):
        (folder / f"{number}.bvh").write_text(to_bvh(perform(*performed)))
        lines.append(",".join([f"{number}.bvh", *(f'"{cell}"' for cell in cells)]))
    (folder / "moves.csv").write_text("\n".join(lines))
    return folder


def salutes(count, sentence="A person salutes with the right hand."):
    return [([novelties.salute(style(seed))], sentence) for seed in range(count)]


def taught(folder, base=None, steps=250):
    """The model's path, and what was printed."""
    output, printed = folder.with_suffix(".model"), io.StringIO()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(practice, "_SYNTHETIC_ROUNDS", 8)
        teach(folder, base, output, Console(file=printed, soft_wrap=True), Given(), {}, steps)
    return output, printed.getvalue()


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """Salutes as whole takes, and limps as timed rows of takes that hold a plain walk too."""
    rows = [*salutes(9), ([novelties.salute(style(9))], "someone is saluting the flag")]
    for seed in range(10):
        limp, walk = novelties.limp(style(seed)), gaits.walk(style(seed + 50), 3)
        rows.append(([limp, walk], "Limps forward slowly", REST_SECONDS, REST_SECONDS + limp.seconds))
    return taught(studio(tmp_path_factory.mktemp("first") / "studio", rows))


@pytest.fixture(scope="module")
def second(first, tmp_path_factory):
    """Taught again: a new move, and the studio's own way to stretch, which it calls a reach."""
    rows = [([novelties.curtsy(style(seed))], "She dips politely", "", "", "Curtsy") for seed in range(8)]
    rows += [([novelties.dab(style(seed))], "A person reaches up.") for seed in range(6)]
    return taught(studio(tmp_path_factory.mktemp("second") / "again", rows), base=first[0])


def test_the_recovered_networks_agree_with_their_graphs(routine):
    pupil, model = Pupil.read(BUNDLED), load_model()
    inputs = features(routine.positions)
    ours = recover_encoder(pupil.encoder, pupil.settings)(torch.from_numpy(inputs))
    for recovered, stored in zip(ours, model.encoder.run(None, {"features": inputs}), strict=True):
        np.testing.assert_allclose(recovered.detach(), stored, atol=1e-3)
    torch.manual_seed(0)
    step = (
        *(
            torch.randn(2, POSITIONS, 192),
            torch.rand(2, 2, POSITIONS),
            torch.tensor([5, 40]),
            torch.ones(2, len(SLOTS)),
        ),
        *(torch.tensor([0, 9]), torch.rand(2, 64), torch.tensor([0.0, 7.5])),
    )
    outputs = model.decoder.run(None, {name: value.numpy() for name, value in zip(DECODER_INPUTS, step, strict=True)})
    for recovered, stored in zip(recover_decoder(pupil.decoder, pupil.settings)(*step), outputs, strict=True):
        np.testing.assert_allclose(recovered.detach(), stored, atol=1e-3)


def test_new_moves_are_named_timed_and_measured_in_other_takes(first):
    salute, limp = novelties.salute(style(100), "left"), novelties.limp(style(101), "left")
    description = describe_positions(perform(salute, moves.squat(style(1)), limp).positions, model=first[0])
    assert description.model == "studio"
    assert account(description) == [("salute", "left"), ("squat", None), ("limp", None)]
    saluting, _, limping = actions(description)
    assert (saluting.text, limping.text) == ("A person salutes with the left hand.", "A person limps forward.")
    assert (saluting.start, saluting.end) == pytest.approx((REST_SECONDS, REST_SECONDS + salute.seconds), abs=0.35)
    assert saluting.words[2].end > saluting.words[2].start + 0.1 and saluting.words[-1].start > saluting.start + 0.5
    assert {"salute", "limp"} <= set(load_model(first[0]).settings.unvalidated)


def test_a_moment_of_a_taught_move_is_not_the_move(first):
    settings, positions = load_model(first[0]).settings, perform(novelties.salute(style(0))).positions
    steps = len(step_centres(len(positions)))

    def named_when_sure_for(count):
        body, arms = np.full(steps, settings.body_classes.index("stand")), np.zeros(steps, int)
        arms[8 : 8 + count] = settings.arm_classes.index("salute")
        tracks = ((body, settings.body_classes), (arms, settings.arm_classes))
        scores = [np.log(np.eye(len(classes))[chosen] + 1e-6) for chosen, classes in tracks]
        return [one.action for one in proposals(positions, Encoding(np.empty(0), *scores), settings) if one.arms_only]

    assert (named_when_sure_for(5), named_when_sure_for(15)) == (["other"], ["salute"])


def test_held_out_rows_are_not_taught(tmp_path):
    folder = studio(tmp_path / "studio", salutes(6))
    rows = [f"{number}.bvh,salutes,{'test' if number > 3 else 'train'}" for number in range(6)]
    (folder / "moves.csv").write_text("\n".join(["file,sentence,split", *rows]))
    with pytest.raises(kinescribe.InputError, match=r"too few examples of a new move \(4 of"):
        taught(folder)


def test_the_user_is_told_what_was_understood(first):
    assert 'salute: "A person salutes." is a new move of the arms, with the side measured. Examples: 10' in first[1]
    assert 'limp: "A person limps." is a new move of the whole body, with the direction measured' in first[1]
    assert "limp: it looks like walk; rows of a plain walk help" in first[1]
    assert "salute: now found in 10 of its 10 examples" in first[1]


def test_the_old_actions_are_described_as_before(first, second, routine):
    others = perform(gestures.clap(style(4)), moves.bend(style(5)), gestures.punch(style(6)), moves.jump(style(7)))
    for positions in (routine.positions, others.positions):
        before = [cue.text for cue in actions(describe_positions(positions))]
        for path, _ in (first, second):
            assert [cue.text for cue in actions(describe_positions(positions, model=path))] == before


def test_a_taught_model_is_taught_again_and_keeps_its_first_moves(second):
    take = perform(novelties.curtsy(style(100), "left"), novelties.salute(style(101)), novelties.limp(style(102)))
    texts = [cue.text for cue in actions(describe_positions(take.positions, model=second[0]))]
    assert texts == ["A person curtsies.", "A person salutes with the right hand.", "A person limps forward."]


def test_rows_can_correct_an_action_that_the_model_knows(first, second):
    positions = perform(novelties.dab(style(100))).positions
    assert "reach" not in [cue.action for cue in describe_positions(positions, model=first[0]).cues]
    assert [cue.action for cue in actions(describe_positions(positions, model=second[0]))] == ["reach"]
    settings = load_model(second[0]).settings
    assert settings.arm_classes.count("reach") == 1 and "reach" in settings.unvalidated


def test_find_knows_the_moves_of_the_model_that_indexed(first, tmp_path):
    takes = [[novelties.salute(style(100), "left")], [gaits.walk(style(2), 4), novelties.salute(style(101))]]
    folder, db = studio(tmp_path / "takes", [(take, "") for take in takes]), tmp_path / "index.db"
    kinescribe.index(folder, db, model=first[0], jobs=1)

    def found(query):
        return sorted(match.path[-5:] for match in kinescribe.find(query, db))

    assert found("salutes") == found("a person saluting") == ["0.bvh", "1.bvh"]
    assert found("salutes with the left hand") == found("salute without walking") == ["0.bvh"]
    assert found("walks then salutes") == ["1.bvh"]
    assert found("limps") == kinescribe.find("limps", db).notes == []
    assert "'salute'" in kinescribe.find("salutte", db).notes[0]
    kinescribe.index(folder, db, jobs=1)
    assert "no action fits" in kinescribe.find("salutes", db).notes[0]


@pytest.mark.parametrize(
    ("query", "wanted"),
    [
        ("bowing", ["bow"]),
        ("does the rock and roll, then rolls", ["rock and roll", "roll"]),
        ("strikes a pose", ["hero_pose"]),
        ("hero pose", ["hero_pose"]),
        ("idle 2", ["idle 2"]),
        ("idle", ["stand"]),
        ("flapping both arms", ["flap arms"]),
        ("throws a hook", ["hook"]),
        ("star", ["star"]),
        ("star jumps", ["jumping jacks"]),
    ],
)
def test_a_taught_name_may_hold_any_word(query, wanted):
    phrases = {"bow": "bows", "hero_pose": "strikes a pose", "hook": "throws a hook", "flap arms": "flaps the arms"}
    phrases |= {name: f"does the {name}" for name in ("rock and roll", "idle 2", "star")}
    steps = parse(query, tuple(Action(*pair) for pair in phrases.items()))
    assert [name for step in steps for name in step.wishes[0].actions] == wanted


@pytest.mark.parametrize(
    ("sentence", "name", "phrase"),
    [
        ("A person dabs", "dab", "dabs"),
        ("Anna dabs", "dab", "dabs"),
        ("the dancer was dabbing twice", "dab", "dabs"),
        ("does the moonwalk with both arms out", "moonwalk", "does the moonwalk"),
        ("Salute", "salute", "salutes"),
        ("The man is saluting smartly with his right hand.", "salute", "salutes"),
        ("someone is curtsying", "curtsy", "curtsies"),
        ("A knight parries to the left", "parry", "parries"),
        ("a woman is voguing", "vogue", "vogues"),
        ("he juggled", "juggle", "juggles"),
        ("A tall soldier is tiptoeing", "tiptoe", "tiptoes"),
        ("does 3 push-ups", "push-ups", "does push-ups"),
        ("she flaps both arms up and down three times", "flap arms", "flaps"),
        ("a person swings a sword", "swing sword", "swings a sword"),
        ("stands on the left leg", "stand on leg", "stands on one leg"),
        ("bends backwards", "bend backward", "bends backward"),
        ("<limb> <end>", "limb end", "does the limb end"),
        ("A person is walking backwards slowly", "walk", "walks"),
        ("bends to the left", "side bend", "bends to the side"),
        ("a person raises his left arm", "raise hand", "raises"),
        ("A person claps their hands", "clap", "claps"),
        ("picks something up", "pick up", "picks up or puts down something"),
    ],
)
def test_a_sentence_gives_a_name_and_a_phrase(sentence, name, phrase):
    action = wording_of(sentence, None, False, False, KNOWN).action
    assert (action.name, action.phrase) == (name, phrase)


@pytest.mark.parametrize(
    ("sentence", "column", "name", "phrase"),
    [
        ("A person strikes a pose", "hero_pose", "hero_pose", "strikes a pose"),
        ("raises the hand and salutes", "salute", "salute", "salutes"),
        ("A person waves", "royal wave", "royal wave", "does the royal wave"),
        ("throws a left hook", "left hook", "hook", "throws a hook"),
        ("A person bows", "bending", "bend", "bends forward"),
    ],
)
def test_the_action_column_overrides_the_sentence(sentence, column, name, phrase):
    action = wording_of(sentence, column, False, False, KNOWN).action
    assert (action.name, action.phrase) == (name, phrase)


@pytest.mark.parametrize(
    ("move", "track", "part", "travels"),
    [
        (novelties.salute, ARMS, "hand", False),
        (novelties.flap, ARMS, None, False),
        (novelties.dab, ARMS, None, False),
        (novelties.curtsy, BODY, None, False),
        (novelties.stomp, BODY, None, False),
        (novelties.limp, BODY, None, True),
    ],
)
def test_examples_show_the_track_the_side_and_the_travel(move, track, part, travels):
    examples = [pose(move(style(seed))).positions for seed in range(10)]
    assert traits.track_shown(examples) == track
    assert (traits.part_shown(examples, "new", track), traits.travels(examples)) == (part, travels)


def test_the_moving_part_leaves_out_the_rests():
    move = novelties.curtsy(style(0))
    start, stop = traits.moving_part(perform(move).positions)
    assert (start / 30, stop / 30) == pytest.approx((REST_SECONDS, REST_SECONDS + move.seconds), abs=0.3)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (lambda: salutes(3), r"too few examples of a new move \(3 of 'salute' on line 2\)"),
        (lambda: salutes(1, "A person salutes and then walks away"), "line 2 tells of several actions"),
        (lambda: salutes(1, "A person"), "line 2 names no action"),
        (lambda: [([moves.squat(style(0))], "A person squats.")], "nothing to teach"),
        (lambda: [([Controls.still(1)], "poses")] * 5, "show no movement for 'pose'"),
        (lambda: [(*row, 1, 1.2) for row in salutes(5)], "line 2 shows a move of under 0.4 s"),
        (lambda: [(*row, 1, 50) for row in salutes(5)], "line 2 has a time of 50 s"),
    ],
)
def test_a_table_that_cannot_teach_is_refused_in_one_line(tmp_path, rows, message):
    with pytest.raises(kinescribe.InputError, match=message) as caught:
        taught(studio(tmp_path / "studio", rows()))
    assert "moves.csv" in str(caught.value) and not (tmp_path / "studio.model").exists()


def test_two_moves_at_once_on_one_track_are_refused(tmp_path):
    folder = studio(tmp_path / "studio", salutes(5))
    with (folder / "moves.csv").open("a") as table:
        table.write("\n0.bvh,A person waves.")
    with pytest.raises(kinescribe.InputError, match="line 2 and line 7 put 'salute' and 'wave' at the same time"):
        taught(folder)


def test_the_base_model_is_never_overwritten(tmp_path):
    folder, base = studio(tmp_path / "studio", salutes(5)), tmp_path / "studio.model"
    base.write_bytes(BUNDLED.read_bytes())
    with pytest.raises(kinescribe.OutputError, match="is also an input"):
        taught(folder, base)


def test_a_model_stored_without_a_memory_can_be_taught_and_gains_one(tmp_path):
    pupil = Pupil.read(BUNDLED)
    assert len(pupil.memory.centres) > 1000
    (tmp_path / "old.model").write_bytes(pack(pupil.settings, pupil.encoder, pupil.decoder))
    output, printed = taught(studio(tmp_path / "studio", salutes(5)), tmp_path / "old.model", steps=100)
    assert "found in 5 of its 5" in printed and 0 < len(Pupil.read(output).memory.centres) < 100


def test_a_damaged_memory_or_a_strange_network_is_refused(tmp_path):
    pupil, base = Pupil.read(BUNDLED), tmp_path / "base.model"
    base.write_bytes(pack(pupil.settings, pupil.encoder, pupil.decoder))
    with zipfile.ZipFile(base, "a") as archive:
        archive.writestr(MEMBER, b"junk")
    with pytest.raises(kinescribe.ModelError, match=r"base\.model: is damaged"):
        Pupil.read(base)
    with pytest.raises(kinescribe.ModelError, match="can't be taught"):
        recover_encoder(pupil.decoder, pupil.settings)


def test_a_memory_survives_being_stored():
    memory = Memory.empty().adding([torch.randn(400, 768, generator=torch.manual_seed(0)) * 0.1 + 1])
    again = Memory.from_bytes(memory.to_bytes())
    torch.testing.assert_close(again.centres, memory.centres, atol=0.04, rtol=0)
    torch.testing.assert_close(again.scatter, memory.scatter, atol=0.003, rtol=0)


@pytest.mark.parametrize(
    ("typed", "phrase"),
    [
        ("Victory pose", "does the victory pose"),
        ("high five", "does the high five"),
        ("Spinning back kick", "does the spinning back kick"),
        ("push-up", "does the push-up"),
        ("Jumping jacks", "does jumping jacks"),
        ("side bend", "bends to the side"),
        ("Salute", "salutes"),
        ("tennis serve", "does the tennis serve"),
        ("juggle balls", "juggles balls"),
        ("lift box", "lifts box"),
    ],
)
def test_a_clips_title_is_not_inflected(typed, phrase):
    for sentence, named in ((typed, None), ("...", typed.lower())):
        assert wording_of(sentence, named, False, False, KNOWN).action.phrase == phrase
