"""Whatever becomes of the cache, a film gets the same result."""

import os
import shutil
import signal
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from faults import KINESCRIBE, bound_by_permissions, room_for
from films import head_track, panning, write_film

import kinescribe
from kinescribe.film.describe_film import default_perceivers, describe_film
from kinescribe.film.identity.head_crops import mean_looks
from kinescribe.film.identity.looks import LOOK, LookEncoder
from kinescribe.film.media import cache as caching
from kinescribe.film.media.cache import Cache, source_digest
from kinescribe.film.media.frames import Film
from kinescribe.film.media.stills import Stills
from kinescribe.film.perceive.picture.vlm import VisionLanguageModel
from kinescribe.models.pins import APPEARANCE, WORDING
from kinescribe.progress import silent


@pytest.fixture
def film(tmp_path, monkeypatch, hub):
    monkeypatch.setenv("KINESCRIBE_CACHE", str(tmp_path / "cache"))
    (tmp_path / "cache").mkdir()
    return write_film(tmp_path / "film.mp4", panning(1, 20) + panning(2, 60), 1)


def test_no_damage_to_an_entry_gives_another_value(tmp_path):
    cache = Cache("film", tmp_path)
    value = cache.put(("key",), [(1.5, "text"), (2.25, "more")])
    (entry,) = cache.folder.iterdir()
    whole = entry.read_bytes()
    assert cache.get(("key",), list[tuple[float, str]]) == value
    for place in range(len(whole)):
        for damaged in (whole[:place], whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]):
            entry.write_bytes(damaged)
            assert cache.get(("key",), list[tuple[float, str]]) is None


def test_a_full_disk_gets_one_warning_and_leaves_nothing_behind(tmp_path, caplog):
    cache = Cache("film", tmp_path)
    with room_for(100):
        assert [cache.put((name,), bytes(500)) for name in "ab"] == [bytes(500)] * 2
    (warning,) = caplog.messages
    assert str(tmp_path) in warning and "KINESCRIBE_CACHE" in warning
    assert not list(cache.folder.iterdir())


def test_looks_are_computed_again_with_other_weights(film, monkeypatch):
    computed = []
    monkeypatch.setattr(LookEncoder, "encoded", lambda *_: computed.append(1) or np.zeros(1, LOOK))

    def times_computed():
        Film(film).read_together(mean_looks([head_track(1, 1, (0.5, 0.5))], LookEncoder(None), Cache("film")))
        return len(computed)

    assert [times_computed(), times_computed()] == [1, 1]
    monkeypatch.setitem(APPEARANCE.files, "model.safetensors", "0" * 64)
    assert times_computed() == 2


def test_pictures_are_shown_again_to_other_weights_or_with_another_prompt(film, tmp_path, monkeypatch, request):
    source, shown = tmp_path / "source" / "kinescribe", []
    shutil.copytree(Path(kinescribe.__file__).parent, source, ignore=shutil.ignore_patterns("*.[mno]*", "__pycache__"))
    monkeypatch.setattr(caching, "_SOURCE", source.parent)
    watched = SimpleNamespace(answer=lambda *_: "", odds=lambda questions: np.zeros(len(questions)))
    monkeypatch.setattr(VisionLanguageModel, "watch", lambda *_: shown.append(1) or watched)
    monkeypatch.setattr("kinescribe.film.perceive.picture.perceiver.model_folder", lambda *_: None)
    request.addfinalizer(source_digest.cache_clear)
    write_film(film, panning(1, 12), 6)

    def times_shown():
        source_digest.cache_clear()
        describe_film(film, default_perceivers(None)[-1:], *[None] * 6, silent)
        return len(shown)

    assert [times_shown(), times_shown()] == [1, 1]
    monkeypatch.setitem(WORDING.files, "model.safetensors", "0" * 64)
    assert times_shown() == 2
    prompts = source / "film/perceive/picture/vlm.py"
    prompts.write_bytes(prompts.read_bytes().replace(b"Answer", b"Say"))
    assert times_shown() == 3


def test_a_still_is_the_same_whether_it_was_kept_or_decoded_later_and_a_full_disk_says_so(film):
    kept, later, frame = Stills(Film(film)), Stills(Film(film)), next(Film(film).frames_at([7]))[1]
    kept.keep(frame)
    assert (kept.at(7) == later.at(7)).all() and abs(kept.at(7).astype(int) - frame.picture()).mean() < 8
    with room_for(100), pytest.raises(kinescribe.OutputError, match="set TMPDIR"):
        Stills(Film(film)).keep(frame)


def test_a_read_only_cache_gets_a_warning_and_the_result(film, tmp_path):
    (tmp_path / "cache").chmod(0o555)
    result = bound_by_permissions("track", write_film(film, panning(1, 6) + panning(2, 6), 6))
    assert result.returncode == 0 and "shots: 2" in result.stderr
    assert result.stderr.count("can't hold the cache") == 1


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_killed_run_is_carried_on(film, tmp_path):
    with subprocess.Popen([*KINESCRIBE, "track", film], stderr=subprocess.DEVNULL) as first:
        while first.poll() is None and not (saved := list(tmp_path.glob("cache/*/scan-*"))):
            time.sleep(0.02)
        first.kill()
    assert first.returncode == -signal.SIGKILL
    before = saved[0].stat().st_mtime_ns
    again = subprocess.run([*KINESCRIBE, "track", film], capture_output=True, text=True)
    assert again.returncode == 0 and "shots: 2" in again.stderr
    assert saved[0].stat().st_mtime_ns == before
