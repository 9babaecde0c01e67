import io
import json
import re
import zipfile

import numpy as np
import pytest
import torch
from rich.console import Console
from takes import REST_SECONDS, account, actions, describe_positions, perform, style

import kinescribe
from benchmarks import novelties
from kinescribe.library.language.query import parse
from kinescribe.models.archive import SETTINGS
from kinescribe.motion.actions import ACTIONS, Action
from kinescribe.motion.kinematics.features import features_with_head, step_centres
from kinescribe.motion.model.bundled import BUNDLED, EARLIER
from kinescribe.motion.model.files import GRAPHS, load_model, pack
from kinescribe.motion.model.grammar import SLOTS
from kinescribe.motion.model.networks import Encoding
from kinescribe.motion.readers import Given
from kinescribe.motion.recognise.recogniser import proposals
from kinescribe.motion.text.decoding import DECODER_INPUTS, POSITIONS
from kinescribe.performer import Controls, gaits, gestures, moves, pose, to_bvh
from kinescribe.training.motion.labels.label_sets import ARMS, BODY
from kinescribe.training.motion.memory import MEMBER, Memory
from kinescribe.training.motion.teaching import corpus, teach, traits
from kinescribe.training.motion.teaching.model_file import ModelFile, recover_decoder, recover_encoder
from kinescribe.training.motion.teaching.naming import known_keys, wording_of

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


def twirls(count, sentence="A person twirls with the right hand."):
    return [([novelties.lasso(style(seed))], sentence) for seed in range(count)]


def taught(folder, base=None, steps=250, others=None):
    """The model's path, and what was printed."""
    output, printed = folder.with_suffix(".model"), io.StringIO()
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(corpus, "_SYNTHETIC_ROUNDS", 8)
        teach(folder, base, output, Console(file=printed, soft_wrap=True), Given(), {}, steps, others)
    return output, printed.getvalue()


@pytest.fixture(scope="module")
def first(tmp_path_factory):
    """Twirls as whole takes, and waddles as timed rows of takes that hold a plain walk too."""
    rows = [*twirls(9), ([novelties.lasso(style(9))], "someone is twirling")]
    for seed in range(10):
        waddle, walk = novelties.waddle(style(seed)), gaits.walk(style(seed + 50), 3)
        rows.append(([waddle, walk], "Waddles forward slowly", REST_SECONDS, REST_SECONDS + waddle.seconds))
    return taught(studio(tmp_path_factory.mktemp("first") / "studio", rows))


@pytest.fixture(scope="module")
def second(first, tmp_path_factory):
    """Taught again: a new move, and the studio's own way to stretch, which it calls a reach."""
    rows = [([novelties.curtsy(style(seed))], "She dips politely", "", "", "Curtsy") for seed in range(8)]
    rows += [([novelties.dab(style(seed))], "A person reaches up.") for seed in range(6)]
    return taught(studio(tmp_path_factory.mktemp("second") / "again", rows), base=first[0])


def test_the_recovered_networks_agree_with_their_graphs(routine):
    model_file, model = ModelFile.read(BUNDLED), load_model()
    inputs = features_with_head(routine.positions)
    ours = recover_encoder(model_file.encoder, model_file.settings)(torch.from_numpy(inputs))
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
    for recovered, stored in zip(recover_decoder(model_file.decoder, model_file.settings)(*step), outputs, strict=True):
        np.testing.assert_allclose(recovered.detach(), stored, atol=1e-3)


def test_new_moves_are_named_timed_and_measured_in_other_takes(first):
    twirl, waddle = novelties.lasso(style(100), "left"), novelties.waddle(style(101), "left")
    description = describe_positions(perform(twirl, moves.squat(style(1)), waddle).positions, model=first[0])
    assert description.model == "studio"
    assert account(description) == [("twirl", "left"), ("squat", None), ("waddle", None)]
    twirling, _, waddling = actions(description)
    assert (twirling.text, waddling.text) == ("A person twirls with the left hand.", "A person waddles forward.")
    assert (twirling.start, twirling.end) == pytest.approx((REST_SECONDS, REST_SECONDS + twirl.seconds), abs=0.35)
    assert twirling.words[2].end > twirling.words[2].start + 0.1 and twirling.words[-1].start > twirling.start + 0.5
    assert {"twirl", "waddle"} <= set(load_model(first[0]).settings.unvalidated)


def test_a_moment_of_a_taught_move_is_not_the_move(first):
    model, positions = load_model(first[0]), perform(novelties.lasso(style(0))).positions
    settings, steps = model.settings, len(step_centres(len(positions)))

    def named_when_sure_for(count):
        body, arms = np.full(steps, settings.body_classes.index("stand")), np.zeros(steps, int)
        arms[8 : 8 + count] = settings.arm_classes.index("twirl")
        tracks = ((body, settings.body_classes), (arms, settings.arm_classes))
        scores = [np.log(np.eye(len(classes))[chosen] + 1e-6) for chosen, classes in tracks]
        return [
            one.action
            for one in proposals(positions, Encoding(model.states(positions), *scores), model)
            if one.arms_only
        ]

    assert (named_when_sure_for(5), named_when_sure_for(15)) == (["other"], ["twirl"])


def test_held_out_rows_are_not_taught(tmp_path):
    folder = studio(tmp_path / "studio", twirls(6))
    rows = [f"{number}.bvh,twirls,{'test' if number > 3 else 'train'}" for number in range(6)]
    (folder / "moves.csv").write_text("\n".join(["file,sentence,split", *rows]))
    with pytest.raises(kinescribe.InputError, match=r"too few examples of a new move \(4 of"):
        taught(folder)


def test_the_user_is_told_what_was_understood(first):
    assert 'twirl: "A person twirls." is a new move of the arms, with the side measured. Examples: 10' in first[1]
    assert 'waddle: "A person waddles." is a new move of the whole body, with the direction measured' in first[1]
    assert "waddle: it looks like stagger; rows of a plain stagger help" in first[1]
    assert "twirl: now found in 10 of its 10 examples" in first[1]
    assert re.search(r"twirl: false alarms in \d of \d+ generated takes .*give --others", first[1])


def test_counter_examples_remove_false_alarms_and_count_those_left(tmp_path):
    def is_taken_for_it(model):
        takes = (perform(novelties.lasso(style(seed), radius=0.06)).positions for seed in range(100, 108))
        return sum(any(cue.action == "twirl" for cue in describe_positions(one, model=model).cues) for one in takes)

    others = studio(tmp_path / "others", [([novelties.lasso(style(seed), radius=0.06)],) for seed in range(20, 32)])
    plain, _ = taught(studio(tmp_path / "plain", twirls(8)))
    wary, printed = taught(studio(tmp_path / "wary", twirls(8)), others=others)
    assert is_taken_for_it(wary) <= 1 < is_taken_for_it(plain)
    assert "found in 8 of its 8" in printed and "false alarms in 0 of 3 of your other takes" in printed


def test_a_move_taught_with_0_5_0_keeps_a_name_that_is_now_listed(tmp_path):
    """The listed `bow` is a move of the body that lowers the head, and its check would rule this one out."""
    output, _ = taught(studio(tmp_path / "studio", twirls(6, "A person bows.")), EARLIER[0], steps=100)
    with zipfile.ZipFile(output) as new, zipfile.ZipFile(tmp_path / "old.model", "w") as old:
        settings = json.loads(new.read(SETTINGS))
        stored_then = settings.keys() - {"inputs", "listed", "offsets", "kinds"}
        old.writestr(SETTINGS, json.dumps({name: settings[name] for name in stored_then} | {"format": 1}))
        for name in GRAPHS:
            old.writestr(name, new.read(name))
    take = perform(novelties.lasso(style(100), "left"), moves.kick(style(3), "right"))
    description = describe_positions(take.positions, model=tmp_path / "old.model")
    assert account(description) == [("bow", "left"), ("kick", "right")]


def test_the_old_actions_are_described_as_before(first, second, routine):
    others = perform(gestures.clap(style(4)), moves.bend(style(5)), gestures.punch(style(6)), moves.jump(style(7)))
    for positions in (routine.positions, others.positions):
        before = [cue.text for cue in actions(describe_positions(positions))]
        for path, _ in (first, second):
            assert [cue.text for cue in actions(describe_positions(positions, model=path))] == before


def test_a_taught_model_is_taught_again_and_keeps_its_first_moves(second):
    take = perform(novelties.curtsy(style(100), "left"), novelties.lasso(style(101)), novelties.waddle(style(102)))
    texts = [cue.text for cue in actions(describe_positions(take.positions, model=second[0]))]
    assert texts == ["A person curtsies.", "A person twirls with the right hand.", "A person waddles forward."]


def test_rows_can_correct_an_action_that_the_model_knows(first, second):
    positions = perform(novelties.dab(style(100))).positions
    assert "reach" not in [cue.action for cue in describe_positions(positions, model=first[0]).cues]
    assert [cue.action for cue in actions(describe_positions(positions, model=second[0]))] == ["reach"]
    settings = load_model(second[0]).settings
    assert settings.arm_classes.count("reach") == 1 and "reach" in settings.unvalidated


def test_find_knows_the_moves_of_the_model_that_indexed(first, tmp_path):
    takes = [[novelties.lasso(style(100), "left")], [gaits.walk(style(2), 4), novelties.lasso(style(101))]]
    folder, db = studio(tmp_path / "takes", [(take, "") for take in takes]), tmp_path / "index.db"
    kinescribe.index(folder, db, model=first[0], jobs=1)

    def found(query):
        return sorted(match.path[-5:] for match in kinescribe.find(query, db))

    assert found("twirls") == found("a person twirling") == ["0.bvh", "1.bvh"]
    assert found("twirls with the left hand") == found("twirl without walking") == ["0.bvh"]
    assert found("walks then twirls") == ["1.bvh"]
    assert found("waddles") == kinescribe.find("waddles", db).notes == []
    assert "'twirl'" in kinescribe.find("twril", db).notes[0]
    kinescribe.index(folder, db, jobs=1)
    assert found("twirls with the left hand") == []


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
    assert [name for step in steps for name in step.constraints[0].actions] == wanted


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
        ("does 3 chin-ups", "chin-ups", "does chin-ups"),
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
        (novelties.lasso, ARMS, "hand", False),
        (novelties.flap, ARMS, None, False),
        (novelties.dab, ARMS, None, False),
        (novelties.curtsy, BODY, None, False),
        (novelties.stomp, BODY, None, False),
        (novelties.waddle, BODY, None, True),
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
        (lambda: twirls(3), r"too few examples of a new move \(3 of 'twirl' on line 2\)"),
        (lambda: twirls(1, "A person twirls and then walks away"), "line 2 tells of several actions"),
        (lambda: twirls(1, "A person"), "line 2 names no action"),
        (lambda: [([moves.squat(style(0))], "A person squats.")], "nothing to teach"),
        (lambda: [([Controls.still(1)], "poses")] * 5, "show no movement for 'pose'"),
        (lambda: [(*row, 1, 1.2) for row in twirls(5)], "line 2 shows a move of under 0.4 s"),
        (lambda: [(*row, 1, 50) for row in twirls(5)], "line 2 has a time of 50 s"),
    ],
)
def test_a_table_that_cannot_teach_is_refused_in_one_line(tmp_path, rows, message):
    with pytest.raises(kinescribe.InputError, match=message) as caught:
        taught(studio(tmp_path / "studio", rows()))
    assert "moves.csv" in str(caught.value) and not (tmp_path / "studio.model").exists()


def test_two_moves_at_once_on_one_track_are_refused(tmp_path):
    folder = studio(tmp_path / "studio", twirls(5))
    with (folder / "moves.csv").open("a") as table:
        table.write("\n0.bvh,A person waves.")
    with pytest.raises(kinescribe.InputError, match="line 2 and line 7 put 'twirl' and 'wave' at the same time"):
        taught(folder)


def test_the_base_model_is_never_overwritten(tmp_path):
    folder, base = studio(tmp_path / "studio", twirls(5)), tmp_path / "studio.model"
    base.write_bytes(BUNDLED.read_bytes())
    with pytest.raises(kinescribe.OutputError, match="is also an input"):
        taught(folder, base)


def test_a_model_stored_without_a_memory_can_be_taught_and_gains_one(tmp_path):
    model_file = ModelFile.read(BUNDLED)
    assert len(model_file.memory.centres) > 1000
    (tmp_path / "old.model").write_bytes(pack(model_file.settings, model_file.encoder, model_file.decoder))
    output, printed = taught(studio(tmp_path / "studio", twirls(5)), tmp_path / "old.model", steps=100)
    assert "found in 5 of its 5" in printed and 0 < len(ModelFile.read(output).memory.centres) < 100


def test_a_damaged_memory_or_a_strange_network_is_refused(tmp_path):
    model_file, base = ModelFile.read(BUNDLED), tmp_path / "base.model"
    base.write_bytes(pack(model_file.settings, model_file.encoder, model_file.decoder))
    with zipfile.ZipFile(base, "a") as archive:
        archive.writestr(MEMBER, b"junk")
    with pytest.raises(kinescribe.ModelError, match=r"base\.model: is damaged"):
        ModelFile.read(base)
    with pytest.raises(kinescribe.ModelError, match="can't be taught"):
        recover_encoder(model_file.decoder, model_file.settings)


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
        ("chin-up", "does the chin-up"),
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
