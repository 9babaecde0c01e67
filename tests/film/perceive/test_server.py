"""`--wording`, against a mock server on this machine."""

import json
import socket
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from films import head_track, panning, write_film
from takes import perform, run, style

import kinescribe
from benchmarks.video.figures import RATE, acted
from kinescribe.film.perceive.picture.vlm import VisionLanguageModel
from kinescribe.film.perceive.server import client
from kinescribe.film.perceive.server.client import KEY, Server
from kinescribe.film.perceive.server.prompt import INSTRUCTIONS
from kinescribe.film.perceive.server.reply import Told, events_of, reply_in
from kinescribe.film.perceive.subjects import Stretch
from kinescribe.performer import gestures

SECRET = "sk-not-to-be-stored"
BIRDS = {"place": "in a barn", "events": [{"subject": "A bird", "verb": "flies", "object": "past", "confidence": 0.8}]}


def completion(content):
    return 200, json.dumps(
        {"choices": [{"message": {"content": content if isinstance(content, str) else json.dumps(content)}}]}
    )


@pytest.fixture
def server(monkeypatch, tmp_path):
    """It gives its `replies` in turn, and the last for ever. Each is a status, a body and any headers, or a delay."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            own.requests.append(
                (self.path, self.headers, json.loads(self.rfile.read(int(self.headers["content-length"]))))
            )
            reply = own.replies.pop(0) if len(own.replies) > 1 else own.replies[0]
            if isinstance(reply, float):
                return threading.Event().wait(reply)
            self.send_response(reply[0])
            for header in reply[2:]:
                self.send_header(*header)
            self.end_headers()
            with suppress(OSError):
                self.wfile.write(reply[1].encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as own:
        own.requests, own.replies, own.waits = [], [completion(BIRDS)], []
        own.url = f"http://127.0.0.1:{own.server_port}"
        own.options = ["--wording", own.url, "--wording-model", "large"]
        monkeypatch.setattr(client, "time", type("Clock", (), {"sleep": own.waits.append, "monotonic": time.monotonic}))
        monkeypatch.setattr(VisionLanguageModel, "watch", None)
        monkeypatch.setenv("KINESCRIBE_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv(KEY, SECRET)
        threading.Thread(target=own.serve_forever, args=[0.01]).start()
        yield own
        own.shutdown()


@pytest.fixture
def film(tmp_path, hub):
    return write_film(tmp_path / "film.mp4", panning(1, 24) + panning(2, 24), 8)


def test_frames_are_sent_only_once_and_the_key_is_never_stored(server, film, tmp_path):
    (tmp_path / "lines.srt").write_text("1\n00:00:05,000 --> 00:00:06,000\nMind the hay.\n")
    arguments = ["describe", film, *server.options, "--subtitles", tmp_path / "lines.srt"]
    result = run(*arguments, "-o", tmp_path / "film.json")
    assert f"worded by large at 127.0.0.1:{server.server_port}, which was sent frames" in result.stderr
    assert [cue.text for cue in kinescribe.load(tmp_path / "film.json").cues] == ["In a barn.", "A bird flies past."]
    path, headers, request = server.requests[1]
    *frames, text = request["messages"][1]["content"]
    told = json.loads(text["text"])
    assert (path, headers["authorization"], request["model"]) == ("/v1/chat/completions", f"Bearer {SECRET}", "large")
    assert len(frames) > 1 and told["dialogue"] == "Mind the hay." and "A bird flies past" in told["said before"]
    assert "A bird flies past." in run(*arguments).stdout and len(server.requests) == 2
    assert not any(SECRET.encode() in file.read_bytes() for file in tmp_path.rglob("*") if file.is_file())


def test_a_person_is_tied_to_their_track_and_somebody_absent_is_dropped(server, tmp_path, hub):
    film = write_film(tmp_path / "a.mp4", acted(perform(gestures.wave(style(1), "left", 1)))[:8] * 3, RATE)
    (tmp_path / "cast.csv").write_text("name,pronoun,person\nAnn,she,p1\n")
    events = [{"who": ["p1"], "verb": "smooth", "object": "his coat"}, {"who": ["p1"], "verb": "hug", "other": "p2"}]
    server.replies = [completion(f"```json\n{json.dumps({'events': events})}\n```")]
    described = kinescribe.describe(film, cast=tmp_path / "cast.csv", wording=server.url, wording_model="large")
    (cue,) = (cue for cue in described.cues if not cue.action)
    assert cue.text == "Ann smooths her coat." and {(one.person, one.track) for one in cue.mentions} == {("p1", "t1")}
    assert any("1 of its events were dropped" in note for note in described.source.notes)


def test_a_model_that_copies_its_instructions_says_nothing(server, film):
    server.replies = [completion(INSTRUCTIONS)]
    described = kinescribe.describe(film, wording=server.url, wording_model="large")
    assert described.cues == [] and any("were dropped" in note for note in described.source.notes)


def test_one_bad_stretch_is_marked_and_asked_again_next_time(server, film):
    server.replies = [completion("I see a barn.")] * 3 + [completion(BIRDS)]
    described = kinescribe.describe(film, wording=server.url, wording_model="large")
    assert described.undescribed == [(0, 3)] and any("couldn't be read" in note for note in described.source.notes)
    assert not kinescribe.describe(film, wording=server.url, wording_model="large").undescribed


@pytest.mark.parametrize("reply", [completion("Sorry."), (200, "<html>"), (401, f"bad key {SECRET}")])
def test_a_server_that_never_serves_ends_the_run_with_nothing_written(server, film, tmp_path, reply):
    server.replies = [reply]
    result = run("describe", film, *server.options, "-o", tmp_path / "film.json")
    assert result.exit_code == 1 and "127.0.0.1" in result.stderr.splitlines()[-1] and SECRET not in result.stderr
    assert not (tmp_path / "film.json").exists()


def test_rate_limits_timeouts_and_settings_that_a_server_lacks_are_survived(server, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT", 2.0)
    server.replies = [(429, "", ("Retry-After", "7")), 2.5, 0.0, (503, ""), (400, "no such setting"), completion("yes")]
    assert Server(server.url, "large").answer([], {"temperature": 0}) == "yes"
    assert server.waits == [7, 2, 4, 8] and "temperature" not in server.requests[-1][2]


@pytest.mark.parametrize(
    ("reply", "cause", "count"),
    [
        ((429, "slow down"), "slow down.*after 7 tries", 7),
        ((404, "no model"), "'large' is a model", 1),
        ((307, "", ("Location", "/elsewhere")), "leads to", 1),
    ],
)
def test_a_lasting_fault_gets_its_cause_and_no_redirect_is_followed(server, reply, cause, count):
    server.replies = [reply]
    with pytest.raises(kinescribe.KinescribeError, match=cause):
        Server(server.url, "large").answer([], {})
    assert len(server.requests) == count


def test_a_server_that_is_not_running_is_reported(server):
    with socket.socket() as closed, pytest.raises(kinescribe.KinescribeError, match="can't be reached"):
        closed.bind(("127.0.0.1", 0))
        Server(f"http://127.0.0.1:{closed.getsockname()[1]}", "large").answer([], {})


@pytest.mark.parametrize("typed", ["", "/", "/v1", "/v1/", "/v1/chat/completions"])
def test_an_address_may_be_typed_in_any_usual_way(typed):
    assert Server(f"http://localhost:8080{typed}", "large").url == "http://localhost:8080/v1/chat/completions"


@pytest.mark.parametrize(
    "typed", ["localhost:8080", "file:///tmp/x", "http://", "http://me:word@localhost", "http://localhost:x"]
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(kinescribe.KinescribeError, match="--wording"):
        Server(typed, "large")


def test_half_of_the_two_options_is_wrong_usage(tmp_path):
    assert run("describe", tmp_path / "film.mp4", "--wording", "http://localhost:1").exit_code == 2


@pytest.mark.parametrize(
    "told",
    [
        Told("wave", ["p3"]),
        Told("wave"),
        Told("hug", ["p1"], other="p1"),
        Told("hand", ["p1"], object="Celia a cup"),
        Told("look", ["p1"], object="at p3"),
        Told("follow", ["p1"], object="him"),
        Told("enter", subject="Celia"),
        Told("wave", ["p1"], object="<script>"),
    ],
)
def test_an_event_that_cannot_be_tied_or_is_not_plain_words_is_dropped(told):
    stretch = Stretch(0, 0, 3, {0: head_track(0, 3, (0.3, 0.3)), 1: head_track(0, 3, (0.7, 0.3))})
    assert events_of(told, stretch, {"p1": 0, "p2": 1}) == []
    (kept,) = events_of(Told("hands", "P1", object="a cup", preposition="to", other="p2"), stretch, {"p1": 0, "p2": 1})
    assert (kept.who, kept.verb, str(kept.object), kept.preposition, kept.other) == (0, "hand", "a cup", "to", 1)


def test_a_models_thinking_is_passed_over():
    assert reply_in('<think>{"events": 3}</think> {"events": [], "place": null}').events == []
    assert reply_in('{"events": [{"who": 3}]}') is None
