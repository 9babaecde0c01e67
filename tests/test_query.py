import pytest

from kinescribe import InputError
from kinescribe.library.query import parse
from kinescribe.library.vocabulary import ACTION_PHRASES
from kinescribe.motion.actions import ACTIONS


def read(query):
    """Each step in brief."""
    parts = []
    for number, step in enumerate(parse(query)):
        facts = ["/".join(values) for values in step.facts.values()]
        bounds = [
            f"{name}{pair[0]:g}" + "+" * (pair[1] > 1e6)
            for name, pair in (("x", step.count), ("by", step.turn))
            if pair
        ]
        ignored = [f"?{word}" for word in (step.ignored if step.actions else step.words)]
        parts += [step.link] * (number > 0) + ["/".join(step.actions), *facts, step.turn_way, *bounds, *ignored]
    return " ".join(filter(None, parts))


@pytest.mark.parametrize(
    ("query", "meaning"),
    [
        ("kicks with the left leg", "kick left"),
        ("Left-footed KICK!", "kick left"),
        ("someone jogging", "run"),
        ("she ran backwards", "run backward"),
        ("boxing", "punch"),
        ("throws a punch", "punch"),
        ("picks up a box", "pick up ?box"),
        ("picks something heavy up", "pick up ?heavy"),
        ("waves with two hands", "wave both"),
        ("one-handed wave", "wave left/right"),
        ("raises the right hand", "raise hand right"),
        ("lifts both arms", "raise hand/reach both"),
        ("jumps three times", "jump x3"),
        ("3 jumping jacks", "jumping jacks x3"),
        ("claps twice", "clap x2"),
        ("hops repeatedly", "jump x2+"),
        ("jumps up and down", "jump"),
        ("jumps on one leg", "jump ?one"),
        ("walks three steps", "walk ?three ?steps"),
        ("walks to the left", "walk left"),
        ("sidesteps", "walk left/right"),
        ("runs on the spot", "run in place"),
        ("walks slowly and backward", "walk slowly backward"),
        ("turns left", "turn left"),
        ("spins counter-clockwise", "turn left"),
        ("turns around", "turn by135+"),
        ("turns 90 degrees to the right", "turn right by67.5"),
        ("walks in a circle", "walk by270+"),
        ("sits", "sit/sit down"),
        ("stands up from a chair", "stand up"),
        ("walks then sits down", "walk then sit down"),
        ("walks, sits down, and then gets up", "walk then sit down then stand up"),
        ("sits down after walking", "walk then sit down"),
        ("after walking, sits down", "walk then sit down"),
        ("before sitting down, walks", "walk then sit down"),
        ("waves before he walks", "wave then walk"),
        ("a kick followed by a punch", "kick then punch"),
        ("kicks with the left leg, then the right", "kick left then kick right"),
        ("waves while walking", "wave while walk"),
        ("walks and turns left", "walk and turn left"),
        ("running jump", "run and jump"),
        ("runs or walks", "run/walk"),
        ("walks without turning", "walk not turn"),
        ("kicks but not with the left leg", "kick not kick left"),
        ("moves the left arm", "other left"),
        ("walks like a zombie", "walk ?like ?zombie"),
        ("walks then swims", "walk then ?swims"),
    ],
)
def test_a_query_is_understood(query, meaning):
    assert read(query) == meaning


def test_every_wording_finds_its_actions():
    for phrase, actions in ACTION_PHRASES.items():
        assert parse(phrase)[0].actions == actions, phrase


def test_each_action_is_found_by_its_own_sentence():
    for action in ACTIONS.values():
        assert any(
            action.name in step.actions
            for step in parse(f"A person {action.phrase}{f' the left {action.part}' * action.limb_is_object}.")
        ), action.phrase


@pytest.mark.parametrize("query", ["", "a person", "not walking", "?!", "walk then " * 7, "walk " * 200])
def test_a_query_that_asks_for_nothing_or_too_much_is_refused(query):
    with pytest.raises(InputError, match="query"):
        parse(query)
