"""`kinescribe view`: what it opens, where it saves, and whom its server answers."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from pathlib import Path

import httpx
import numpy as np
import pytest
from drafts import drafted
from faults import room_for
from pages import SECRET, saved_with_film, served
from takes import run

import kinescribe
from kinescribe import InputError, OutputError
from kinescribe.progress import silent
from kinescribe.review.edits.draft import Draft
from kinescribe.review.edits.kinds import ChangeCue
from kinescribe.review.opening.opened import open_file
from kinescribe.review.server.downloads import downloads_of

CORRECTION = {"kind": "ChangeCue", "cue": "c1", "text": "A person waits."}


def order(address, do, revision=0, **headers):
    return httpx.post(f"{address}order", json={"revision": revision, "do": do}, headers=headers, trust_env=False)


def get(address, **headers):
    return httpx.get(address, headers=headers, trust_env=False)


def opened(path, source=None, save=None, **options):
    return open_file(path, source, save, silent, **options)


def corrected(path, **options):
    with served(path, **options) as address:
        return path.with_name(order(address, CORRECTION).json()["standing"]["file"])


def test_the_command_serves_saves_and_stops(bvh):
    command = [sys.executable, "-m", "kinescribe", "view", bvh, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().strip()
            assert address.startswith("http://127.0.0.1:") and get(address).status_code == 200
            assert os.listdir(bvh.parent) == ["take.bvh"]
            order(address, CORRECTION)
            assert kinescribe.load(bvh.with_suffix(".json")).cues[0].text == "A person waits."
        finally:
            process.send_signal(signal.SIGINT)
        assert process.wait() == 0 and "Traceback" not in process.stderr.read()


def test_a_film_s_description_opens_without_the_film_extra(tmp_path):
    saved, page = saved_with_film(drafted("[p1 Thom] stands."), tmp_path / "film.webm"), tmp_path / "page.html"
    core = "import runpy, sys; sys.modules.update(av=None, cv2=None); runpy.run_module('kinescribe', None, '__main__')"
    result = subprocess.run([sys.executable, "-c", core, "view", saved, "-o", page], capture_output=True, text=True)
    assert "showing it needs more packages" in result.stderr and "Thom stands." in page.read_text()


def test_only_the_page_itself_is_answered(bvh):
    with served(bvh) as address:
        strangers = [{"host": "other.test"}, {"origin": "http://other.test"}, {"origin": "null"}]
        strangers += [
            {"origin": "http://127.0.0.1:1"},
            {"sec-fetch-site": "cross-site"},
            {"sec-fetch-site": "same-site"},
        ]
        for headers in strangers:
            assert get(address, **headers).status_code == order(address, CORRECTION, **headers).status_code == 403
        for guess in ("", "wrong/", f"{SECRET}x/"):
            guessed = address.replace(f"{SECRET}/", guess)
            assert get(guessed).status_code == order(guessed, CORRECTION).status_code == 403
        assert get(f"{address}take.bvh").status_code == 404
        assert not bvh.with_suffix(".json").exists()
        assert order(address, CORRECTION, origin=address.removesuffix(f"/{SECRET}/")).status_code == 200


def test_bad_orders_change_nothing(bvh):
    with served(bvh) as address:
        assert order(address, {"kind": "Explode"}).status_code == 400
        assert order(address, CORRECTION | {"text": "x" * 300_000}).status_code == 413
        assert "end after it starts" in order(address, CORRECTION | {"end": 0}).json()["refusal"]
        assert "another window" in order(address, CORRECTION, revision=5).json()["refusal"]
    assert os.listdir(bvh.parent) == ["take.bvh"]


def test_describing_again_never_overwrites_corrections(bvh):
    saved = corrected(bvh)
    before = saved.read_bytes()
    result = run("describe", bvh, "-o", saved)
    assert result.exit_code == 1 and "holds corrections" in result.stderr
    with pytest.raises(OutputError, match="holds corrections"):
        kinescribe.save(kinescribe.describe(bvh), saved)
    with pytest.raises(InputError, match="leave out --fps"):
        opened(bvh, fps=50)
    assert opened(bvh).description.cues[0].text == "A person waits." and saved.read_bytes() == before


def test_a_file_of_the_same_name_that_holds_something_else_is_left_alone(bvh):
    bvh.with_suffix(".json").write_text('{"my": "notes"}')
    assert corrected(bvh).name == "take.bvh.json" and opened(bvh).description.is_corrected
    with pytest.raises(InputError, match="left alone"):
        opened(bvh, save=bvh.with_suffix(".json"))
    bvh.write_text(bvh.read_text() + "\n")
    assert opened(bvh).kept_in.name == "take.bvh.2.json" and not opened(bvh).description.is_corrected
    assert bvh.with_suffix(".json").read_text() == '{"my": "notes"}'


def test_a_saved_description_is_shown_at_the_rate_it_was_described_at(bvh):
    saved = corrected(bvh, fps=60)
    for path in (saved, bvh):
        one = opened(path)
        frames = len(np.frombuffer(one.picture.figures[0].positions, "<f4")) / 39
        assert frames / 30 == pytest.approx(one.description.source.duration, abs=0.05)


def test_a_description_whose_source_is_gone_still_opens(bvh):
    saved = corrected(bvh)
    moved = bvh.rename(bvh.with_name("moved.bvh"))
    assert opened(saved).picture is None and "--source" in opened(saved).notes[0]
    assert opened(saved, source=moved).picture is not None


def test_undo_and_redo_are_saved_too(bvh):
    with served(bvh) as address:
        order(address, CORRECTION)
        order(address, "undo", 1)
        assert kinescribe.load(bvh.with_suffix(".json")) == kinescribe.describe(bvh)
        order(address, "redo", 2)
        assert kinescribe.load(bvh.with_suffix(".json")).is_corrected
        assert "A person waits." in get(f"{address}export/srt").text


def test_a_full_disk_loses_nothing(tmp_path):
    draft = Draft(drafted("[p1 Thom] stands."), tmp_path / "film.json")
    draft.save()
    before = draft.path.read_bytes()
    draft.apply(ChangeCue("c1", "Rain falls."))
    with room_for(10), pytest.raises(OutputError, match="can't be written"):
        draft.save()
    assert draft.path.read_bytes() == before and os.listdir(tmp_path) == ["film.json"]
    draft.close()
    assert kinescribe.load(draft.path).cues[0].text == "Rain falls."


def test_another_program_s_changes_are_kept_and_so_are_ours(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    draft = Draft(drafted("[p1 Thom] stands."), tmp_path / "film.json")
    draft.apply(ChangeCue("c1", "Rain falls."))
    draft.path.write_text("theirs")
    with pytest.raises(OutputError, match="another program") as raised:
        draft.close()
    rescued = Path(raised.value.cause.partition("corrections are in ")[2])
    assert draft.path.read_text() == "theirs" and kinescribe.load(rescued).cues[0].text == "Rain falls."


def test_corrections_saved_while_the_file_was_being_described_are_kept(bvh):
    slow = opened(bvh)
    theirs = corrected(bvh).read_bytes()
    with pytest.raises(OutputError, match="another program"):
        slow.draft().save()
    assert slow.kept_in.read_bytes() == theirs


def test_a_page_is_never_written_through_a_link_to_the_corrections(bvh):
    saved = corrected(bvh)
    bvh.with_suffix(".html").symlink_to(saved)
    assert "holds corrections" in run("view", bvh, "-o", bvh.with_suffix(".html")).stderr
    assert kinescribe.load(saved).is_corrected


def test_a_shared_page_names_no_folder(bvh):
    saved, page = corrected(bvh), bvh.with_suffix(".html")
    for _ in ("with the take", "without it"):
        assert run("view", saved, "-o", page).exit_code == 0
        assert "take.bvh" in page.read_text() and bvh.parent.name not in page.read_text()
        bvh.unlink(missing_ok=True)


def test_bad_input_gets_one_line(bvh):
    damaged = bvh.with_name("damaged.json")
    damaged.write_text(json.dumps({"format": 1}))
    with socket.create_server(("127.0.0.1", 0)) as taken:
        cases = {
            "is not a description": [damaged],
            "can't be read": [bvh.with_name("absent.bvh")],
            "is taken": [bvh, "--port", taken.getsockname()[1]],
            "folder that doesn't exist": [bvh, "-o", bvh.parent / "no" / "page.html"],
        }
        for cause, arguments in cases.items():
            result = run("view", *arguments, "--no-browser")
            (line,) = result.stderr.splitlines()
            assert result.exit_code == 1 and cause in line


def test_each_download_has_a_name_of_its_own(tmp_path):
    saved = saved_with_film(drafted("[p1 Thom] stands."), tmp_path / "film.webm")
    with served(saved) as address:
        offered = json.loads(re.search('id="data">(.*?)</script>', get(address).text)[1])["downloads"]["files"]
        names = [get(f"{address}export/{one['name']}").headers["content-disposition"].split("''")[1] for one in offered]
        assert "has no timecode" in get(f"{address}export/srt?start_timecode=10:00:00:00").text
    assert names == [one["file"] for one in offered] and len(set(names)) == len(names) > 10
    assert not {"film.webm", "film.json", "film.srt", "film.vtt"} & set(names)
    table = opened(saved)
    table.description.source.path = "film.table.csv"
    assert "film.table.csv" not in [one.file for one in downloads_of(table).files]
