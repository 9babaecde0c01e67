"""The recipe of the word vectors and gists that `find` searches by."""

import numpy as np
import pytest
from downloads import pretrained
from rich.console import Console
from takes import perform, style

pytest.importorskip("transformers")

from kinescribe.english.names import key_of
from kinescribe.models.pins import WORD_MEANING
from kinescribe.motion.recognise import gist
from kinescribe.performer import gestures, moves
from kinescribe.training.motion.examples.clips import Clip
from kinescribe.training.search.moves import Move
from kinescribe.training.search.recipe import _save, _with_examples, train_gists
from kinescribe.training.search.words import word_table


def named(action, seed):
    made = gestures.wave(style(seed), "left", 2) if action == "wave" else moves.kick(style(seed), "left")
    positions = perform(made).positions
    return Move(Clip.of(positions, np.zeros((len(positions), 2), int)), False, (action,), (action,))


def test_saved_gists_are_the_networks_own_and_tell_kinds_apart(tmp_path, monkeypatch):
    known = [named(action, seed) for seed in range(6) for action in ("wave", "kick")]
    network = train_gists(known[:6], known[6:], 60, Console(quiet=True))
    unseen = [named(action, 9) for action in ("wave", "kick")]
    _save(tmp_path / "gist.npz", stored := _with_examples(network, [*known, *unseen]))
    monkeypatch.setattr(gist, "GIST", tmp_path / "gist.npz")
    for move, own in zip(unseen, stored["examples"][-2:], strict=True):
        (found,) = gist.gists_of(move.steps(), [(0, 99)]) / 254
        assert found @ own / 254 > 0.95
        assert known[(stored["examples"][:-2] @ found).argmax()].actions == move.actions


def test_word_vectors_put_like_words_together():
    pretrained(WORD_MEANING)
    table = word_table(["zombie"])
    pistol, gun, swim = (
        table["vectors"][table["keys"].tolist().index(key_of(word).encode())].astype(float)
        for word in ("pistol", "gun", "swim")
    )
    assert pistol @ gun > 2 * pistol @ swim
