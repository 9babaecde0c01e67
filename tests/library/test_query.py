import contextlib
import sqlite3
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kinescribe import InputError
from kinescribe.library.language.query import parse
from kinescribe.library.language.vocabulary import ACTION_PHRASES, LINKS
from kinescribe.library.search.spans import search
from kinescribe.library.store import opened
from kinescribe.motion.actions import ACTIONS

GAITS = "travel/walk/run/sneak/crouch walk/limp/skip"


def brief(constraint):
    facts = ["/".join(values) for values in constraint.facts.values()]
    bounds = [
        f"{name}{pair[0]:g}" + "+" * (pair[1] > 1e6)
        for name, pair in (("x", constraint.count), ("by", constraint.turn))
        if pair
    ]
    way = constraint.turn_way and f"turning {constraint.turn_way}"
    return " ".join(
        filter(None, ["/".join(constraint.actions), *facts, way, *bounds, *(f"?{word}" for word in constraint.ignored)])
    )


def read(query):
    steps = [
        f"{step.link} " * (number > 0) + " or ".join(map(brief, step.constraints))
        for number, step in enumerate(parse(query))
    ]
    return " ".join(steps)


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
        ("jumps on one leg", "jump ?one ?leg"),
        ("walks three steps", "walk ?three ?steps"),
        ("walks to the left", "walk left"),
        ("sidesteps", f"{GAITS} left/right"),
        ("runs on the spot", "run in place"),
        ("walks slowly and backward", "walk slowly backward"),
        ("turns left", "turn turning left"),
        ("spins counter-clockwise", "turn turning left"),
        ("turns around", "turn by135+"),
        ("turns 90 degrees to the right", "turn turning right by67.5"),
        ("walks in a circle", "walk by270+"),
        ("sits", "sit/sit down"),
        ("stands up from a chair", "stand up/get up"),
        ("walks then sits down", "walk then sit down"),
        ("walks, sits down, and then gets up", "walk then sit down then get up/stand up"),
        ("sits down after walking", "walk then sit down"),
        ("after walking, sits down", "walk then sit down"),
        ("before sitting down, walks", "walk then sit down"),
        ("waves before he walks", "wave then walk"),
        ("a kick followed by a punch", "kick then punch"),
        ("kicks with the left leg, then the right", "kick left then kick right"),
        ("waves while walking", "wave while walk"),
        ("walks and turns left", "walk and turn turning left"),
        ("running jump", "run and jump"),
        ("runs or walks", "run or walk"),
        ("walks without turning", "walk not turn"),
        ("kicks but not with the left leg", "kick not kick left"),
        ("moves the left arm", "other left"),
        ("walks like a zombie", "walk ?like ?zombie"),
        ("stands up again", "stand up/get up"),
        ("walks a few steps", "walk ?few ?steps"),
        ("2 people dancing", "dance ?2"),
        ("sidesteps right", f"{GAITS} right"),
        ("walks counter clockwise in a circle", "walk turning left by270+"),
        ("jogs in a left circle", "run turning left by270+"),
        ("turns left or right", "turn turning left or turn turning right"),
        ("walks forward or runs backward", "walk forward or run backward"),
        ("jumps 2-3 times", "jump x2 or jump x3"),
        ("jumps 1.5 meters", "jump ?1.5 ?meters"),
        ("jumps 99999999999999999999999 times", "jump x1e+09+"),
        ("walk to run", "walk then run"),
        ("sit to stand", "stand up/get up"),
        ("stops walking", "walk then stand"),
        ("runs to a stop", "run then stand"),
        ("lifts the left leg", "?left ?leg"),
        ("is pushed", "?pushed"),
        ("walks, turns around and walks", "walk then turn by135+ then walk"),
        ("walks forward and backward", "walk forward and walk backward"),
        ("punches left and right", "punch left/both and punch right/both"),
        ("jumps after running after walking", "walk then run then jump"),
        ("left kick right punch", "kick left and punch right"),
        ("side kick", "kick ?side"),
        ("goes backwards", f"{GAITS}/crawl backward"),
        ("walks, very carefully", "walk ?very ?carefully"),
        ("walks then skates", "walk then ?skates"),
        ("backpedals", f"{GAITS} backward"),
        ("bow and arrow", "draw bow"),
        ("is hit", "get hit"),
        ("falls over", "fall/die"),
    ],
)
def test_a_query_is_understood(query, meaning):
    assert read(query) == meaning


def test_every_wording_finds_its_actions():
    for phrase, actions in ACTION_PHRASES.items():
        assert parse(phrase)[0].constraints[0].actions == actions, phrase


def test_each_action_is_found_by_its_own_sentence():
    for action in ACTIONS.values():
        steps = parse(f"A person {action.phrase}{f' the left {action.part}' * action.limb_is_object}.")
        assert all(action.name in step.constraints[0].actions for step in steps), action.phrase


@pytest.mark.parametrize("query", ["", "a person", "not walking", "?!", "walk then " * 7, "walk " * 200])
def test_a_query_that_asks_for_nothing_or_too_much_is_refused(query):
    with pytest.raises(InputError, match="query"):
        parse(query)


@settings(max_examples=600)
@given(
    st.lists(
        st.sampled_from(
            [*LINKS, *["walks", "kick", "left", "leg", "to", "3", "a", "stops", "going", "zombie", '"', "*", "(", "é"]]
        ),
        max_size=8,
    )
)
def test_any_query_runs_or_is_refused(words):
    with contextlib.suppress(InputError), opened(Path(__file__).with_name("index_1.db"), writing=False) as db:
        try:
            matches, _ = search(db, parse(" ".join(words)), (), 5, ("1", []))
            assert all(match.path == "/takes/take.bvh" for match in matches)
        except sqlite3.Error as error:
            pytest.fail(str(error))
