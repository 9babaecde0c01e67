"""Whatever becomes of the cache, a film gets the same result."""

import os
import re
import shutil
import signal
import subprocess
import time
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from faults import KINESCRIBE, bound_by_permissions, room_for
from films import panning, write_film

import kinescribe
from kinescribe.film.identity.head_crops import looks_of
from kinescribe.film.identity.looks import LOOK, LookEncoder
from kinescribe.film.media import cache as caching
from kinescribe.film.media.cache import Cache, source_digest
from kinescribe.film.media.frames import Film
from kinescribe.film.perceive.picture import observe
from kinescribe.film.perceive.picture.framing import View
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
    monkeypatch.setattr(LookEncoder, "__call__", lambda *_: computed.append(1) or np.zeros(1, LOOK))

    def times_computed():
        list(looks_of(Film(film), [(1.0, np.array([0, 0, 1, 1]))], LookEncoder(None), Cache("film"), silent, True))
        return len(computed)

    assert [times_computed(), times_computed()] == [1, 1]
    monkeypatch.setitem(APPEARANCE.files, "model.safetensors", "0" * 64)
    assert times_computed() == 2


def test_pictures_are_shown_again_to_other_weights_or_with_any_other_prompt(film, tmp_path, monkeypatch, request):
    source, shown = tmp_path / "source" / "kinescribe", []
    shutil.copytree(Path(kinescribe.__file__).parent, source, ignore=shutil.ignore_patterns("*.[mno]*", "__pycache__"))
    monkeypatch.setattr(caching, "_SOURCE", source.parent)
    monkeypatch.setattr(observe, "_observed_together", lambda _, batch: shown.append(1) or [(batch[0][0], [])])
    request.addfinalizer(source_digest.cache_clear)

    def times_shown():
        source_digest.cache_clear()
        analysis = SimpleNamespace(film=Film(film), cache=Cache("film"))
        observe.observe(analysis, [observe.Request((View(1.0, (0, 0, 1, 1)),))], None, silent)
        return len(shown)

    assert [times_shown(), times_shown()] == [1, 1]
    monkeypatch.setitem(WORDING.files, "model.safetensors", "0" * 64)
    assert times_shown() == 2
    prompts = [
        file for file in (source / "film/perceive").rglob("*.py") if re.search(rb'\w\?"|Answer', file.read_bytes())
    ]
    assert len(prompts) > 2
    for count, file in enumerate(prompts, 3):
        file.write_bytes(file.read_bytes().replace(b'?"', b' now?"').replace(b"Answer", b"Say"))
        assert times_shown() == count, file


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
