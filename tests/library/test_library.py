import json
import os
import secrets
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
import writers
from faults import KINESCRIBE
from takes import account, edit_rows, flapping, perform, read_take, run, style

import kinescribe
from kinescribe.library import store
from kinescribe.library.index import workers
from kinescribe.library.index.job import _film_frames, _of_clip
from kinescribe.library.records import Hints, Record
from kinescribe.performer import gaits, gestures, moves, to_bvh

TAKES = {
    "1.bvh": lambda: [moves.kick(style(3), "left")],
    "2.BVH": lambda: [gaits.walk(style(2), 4, speed=1.3), moves.kick(style(3), "right")],
    "day 2/3.bvh": lambda: [moves.kick(style(3), "right"), gaits.walk(style(2), 4, speed=1.3)],
    "day 2/4.bvh": lambda: [gestures.wave(style(1), "left", 3)],
    "day 2/5.bvh": lambda: [gestures.wave(style(5), "right", 4), flapping(0)],
}


@pytest.fixture(scope="module")
def indexed(tmp_path_factory):
    """A folder and its index, which tests don't change."""
    folder = tmp_path_factory.mktemp("library") / "takes"
    (folder / "day 2").mkdir(parents=True)
    for name, moves_of in TAKES.items():
        (folder / name).write_text(to_bvh(perform(*moves_of())))
    waving = writers.Armature.of(perform(gestures.wave(style(5), "right", 3)))
    (folder / "6.glb").write_bytes(writers.glb(*writers.gltf({"Kick": [waving]})))
    assert kinescribe.index(folder, folder.parent / "index.db").described == 6
    return folder, folder.parent / "index.db"


@pytest.fixture
def library(indexed, tmp_path):
    """A copy, indexed."""
    folder, db = shutil.copytree(indexed[0], tmp_path / "takes"), tmp_path / "index.db"
    kinescribe.index(folder, db)
    return folder, db


def names(query, db, **options):
    return sorted(Path(match.path).name for match in kinescribe.find(query, db, **options))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("kicks", "1.bvh 2.BVH 3.bvh"),
        ("kicks with the left leg", "1.bvh"),
        ("strolling", "2.BVH 3.bvh"),
        ("walks then kicks", "2.BVH"),
        ("walks after kicking", "3.bvh"),
        ("kicks and walks", "2.BVH 3.bvh"),
        ("kicks while walking", ""),
        ("kicks without walking", "1.bvh"),
        ("waves four times", "5.bvh"),
        ("waves 3 times with the right hand", "6.glb"),
        ("walks backward", ""),
        ("dances", ""),
        ("kicks'); DROP TABLE events; -- \" NEAR(", ""),
    ],
)
def test_a_search_finds_just_what_happens(indexed, query, expected):
    assert names(query, indexed[1], movement=True) == expected.split()


def test_the_command_gives_clip_times_and_frames_best_first(indexed):
    result = run("find", "waves", "--db", indexed[1], "--json")
    found = [json.loads(line) for line in result.stdout.splitlines()]
    keys = ["path", "clip", "start", "end", "frames", "text", "score", "why", "fits"]
    assert [list(match) for match in found] == [keys] * 3
    assert [match["score"] for match in found] == sorted((match["score"] for match in found), reverse=True)
    assert all(match["frames"] == [round(match["start"] * 30), round(match["end"] * 30) - 1] for match in found)
    assert "6.glb [Kick]  " in run("find", "waves", "--db", indexed[1]).stdout
    assert len(run("find", "waves", "-n", 1, "--db", indexed[1]).stdout.splitlines()) == 1


def test_it_says_when_nothing_matches_and_what_it_could_not_use(indexed):
    result = run("find", "dannce", "--db", indexed[1])
    assert (result.exit_code, result.stdout) == (0, "")
    assert "nothing matches" in result.stderr and "is it 'dance'?" in result.stderr
    assert "'angrily'" in run("find", "kicks angrily", "--db", indexed[1]).stderr


def test_an_example_finds_a_move_with_no_name(indexed, tmp_path):
    (tmp_path / "example.csv").write_text(writers.named_table(perform(flapping(1))))
    best, *others = kinescribe.find(db=indexed[1], like=tmp_path / "example.csv")
    duration = read_take(Path(best.path)).duration
    assert Path(best.path).name == "5.bvh"
    assert duration - 4.5 <= best.start <= best.end - 2 <= duration - 2.5
    assert all(other.score < best.score - 0.1 for other in others)


def test_the_quick_sift_keeps_the_best_match(indexed, monkeypatch):
    monkeypatch.setattr("kinescribe.library.search.similar._CANDIDATES", 1)
    (match,) = kinescribe.find(db=indexed[1], like=indexed[0] / "2.BVH", limit=1, start=5.5)
    assert "kicks with the right leg" in match.text


def test_a_cut_is_the_users_own_skeleton_and_rows(library, tmp_path):
    folder, db = library
    source = folder / "2.BVH"
    source.write_bytes(source.read_bytes().replace(b"\n", b"\r\n").replace(b"Hips", "Hüfte".encode("latin-1")))
    with pytest.raises(kinescribe.InputError, match="changed since"):
        kinescribe.find("walks then kicks", db, cut=tmp_path / "cuts")
    kinescribe.index(folder, db)
    (match,) = kinescribe.find("walks then kicks", db, cut=tmp_path / "cuts")
    (clip,) = (tmp_path / "cuts").iterdir()
    (head, motion), (own_head, own_motion) = (path.read_bytes().split(b"MOTION") for path in (clip, source))
    first, last = match.frames
    assert head == own_head
    assert motion.splitlines()[1:] == [
        b"Frames: %d" % (last - first + 1),
        b"Frame Time: 0.0333333",
        *own_motion.splitlines()[3 + first : 4 + last],
    ]
    assert account(kinescribe.describe(clip)) == [("walk", None), ("kick", "right")]
    clip.write_text("my own edit")
    kinescribe.find("walks then kicks", db, cut=tmp_path / "cuts")
    assert (clip.read_text(), len(list(clip.parent.iterdir()))) == ("my own edit", 2)


def counts(done):
    return done.described, done.unchanged, done.forgotten, len(done.failed)


def test_only_what_changed_is_described_again(library):
    folder, db = library
    assert counts(kinescribe.index(folder, db)) == (0, 6, 0, 0)
    (folder / "day 2" / "3.bvh").unlink()
    (folder / "day 2" / "4.bvh").rename(folder / "moved.bvh")
    (folder / "2.BVH").touch()
    shutil.copy(folder / "moved.bvh", folder / "1.bvh")
    assert counts(kinescribe.index(folder, db)) == (1, 4, 1, 0)
    assert (names("kicks", db), names("waves with the left hand", db)) == (["2.BVH", "6.glb"], ["1.bvh", "moved.bvh"])


def test_a_change_that_keeps_size_and_date_is_noticed(library):
    folder, db = library
    path, before = folder / "1.bvh", (folder / "1.bvh").stat()
    path.write_text(path.read_text().replace("0.0333333", "0.0200000"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert kinescribe.index(folder, db).described == 1


def test_a_library_that_moved_is_not_described_again_and_others_are_kept(library, bvh):
    folder, db = library
    other = folder.with_name("takes 2")
    other.mkdir()
    bvh.rename(other / "7.bvh")
    assert counts(kinescribe.index(other, db)) == (1, 0, 0, 0)
    assert counts(kinescribe.index(folder.rename(folder.with_name("new")), db)) == (0, 6, 0, 0)
    assert [os.path.exists(match.path) for match in kinescribe.find("kicks", db)] == [True] * 5


def test_failures_are_listed_each_time_and_spoil_nothing(routine, tmp_path):
    folder, db = tmp_path / "takes", tmp_path / "index.db"
    folder.mkdir()
    (folder / os.fsdecode(b"caf\xe9.bvh")).write_text(to_bvh(routine))
    (folder / "cut.bvh").write_text(to_bvh(routine)[:9000])
    (folder / "._junk.bvh").write_text("x")
    (folder / "prices.csv").write_text("name,price\nbolt,3\n")
    (folder / "loop").symlink_to(folder)
    np.save(folder / "no rate.npy", routine.positions)
    for unchanged in (0, 1):
        result = run("index", folder, "--db", db)
        assert result.exit_code == 1
        assert f"{unchanged} unchanged, 0 forgotten, 2 failed" in result.stdout
        assert all(part in result.stderr for part in ("cut.bvh: is cut off", "--fps", "no motion in prices.csv"))
    assert counts(kinescribe.index(folder, db, fps=60)) == (1, 1, 0, 1)
    assert counts(kinescribe.index(folder, db)) == counts(kinescribe.index(folder, db, fps=30)) == (0, 2, 0, 1)
    (folder / "no rate.npy").touch()
    assert counts(kinescribe.index(folder, db, fps=30)) == (1, 1, 0, 1)
    found = [json.loads(line) for line in run("find", "walks", "--db", db, "--json").stdout.splitlines()]
    assert [match["start"] for match in found if os.fsencode(match["path"]).endswith(b"\xe9.bvh")] == [
        pytest.approx(4.5, abs=1)
    ]


def test_linked_folders_are_each_indexed_once(bvh, tmp_path):
    for folder in ("lib/.store", "ext/sub"):
        (tmp_path / folder).mkdir(parents=True)
    for name in ("lib/.store/a.bvh", "ext/b.bvh", "ext/sub/c.bvh"):
        shutil.copy(bvh, tmp_path / name)
    for name, target in {"x": ".store", "y": "../ext", "z": "../ext/sub", "up": ".."}.items():
        (tmp_path / "lib" / name).symlink_to(target)
    kinescribe.index(tmp_path / "lib", tmp_path / "index.db")
    assert names("kicks", tmp_path / "index.db") == ["a.bvh", "b.bvh", "c.bvh"]


def test_a_leading_t_pose_is_in_no_result(bvh, tmp_path):
    edit_rows(bvh, lambda rows: np.vstack([0 * rows[:1], rows[150:240]]))
    kinescribe.index(tmp_path, tmp_path / "index.db")
    assert [match.frames[0] for match in kinescribe.find("walks", tmp_path / "index.db")] == [1]


def test_a_changed_companion_counts_as_a_change(routine, tmp_path):
    document, content = writers.gltf({"a": [writers.Armature.of(routine)]})
    (tmp_path / "a.gltf").write_text(writers.gltf_text(document, content, "a.bin"))
    assert counts(kinescribe.index(tmp_path, tmp_path / "index.db")) == (0, 0, 0, 1)
    for expected in [(1, 0, 0, 0), (1, 0, 0, 0)]:
        (tmp_path / "a.bin").write_bytes(content)
        assert counts(kinescribe.index(tmp_path, tmp_path / "index.db")) == expected
    assert counts(kinescribe.index(tmp_path, tmp_path / "index.db")) == (0, 1, 0, 0)


class Fatal(Path("x").__class__):
    """A path that ends the worker which receives it."""

    def __reduce__(self):
        return os._exit, (9,)


def test_a_file_that_kills_its_worker_fails_alone(indexed):
    paths = [indexed[0] / "1.bvh", Fatal("fatal.bvh"), indexed[0] / "2.BVH", indexed[0] / "6.glb"]
    done = dict(workers.on_this_machine([workers.Job(path, Hints(), None) for path in paths], 2))
    assert {job.path.name: bool(record.failure) for job, record in done.items()} == {
        "1.bvh": False,
        "fatal.bvh": True,
        "2.BVH": False,
        "6.glb": False,
    }


def stored_files(db):
    try:
        with closing(sqlite3.connect(f"{db.as_uri()}?mode=ro", uri=True)) as connection:
            return connection.execute("SELECT count(*) FROM files").fetchone()[0]
    except sqlite3.Error:
        return 0


def test_a_killed_run_keeps_its_work_and_leaves_no_workers(bvh, tmp_path):
    folder, db = tmp_path / "takes", tmp_path / "index.db"
    folder.mkdir()
    for number in range(200):
        shutil.copy(bvh, folder / f"{number}.bvh")
    command = [*KINESCRIBE, "index", folder, "--db", db, "--jobs", "2"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        while not stored_files(db) and process.poll() is None:
            time.sleep(0.01)
        process.kill()
        process.communicate(timeout=60)  # it returns once every worker has let go of the pipe
    done = kinescribe.index(folder, db)
    assert 0 < done.unchanged == 200 - done.described < 200
    assert len(kinescribe.find("kicks", db, limit=999)) == 200


def test_a_file_that_is_no_index_is_left_alone(indexed, bvh, tmp_path):
    with closing(sqlite3.connect(tmp_path / "mine.db")) as connection:
        connection.execute("CREATE TABLE mine (x)")
    for db in (bvh, tmp_path / "mine.db"):
        before, result = db.read_bytes(), run("index", indexed[0], "--db", db)
        assert (result.exit_code, db.read_bytes()) == (1, before)
        assert "index" in result.stderr and len(result.stderr.splitlines()) == 1
    assert "run `kinescribe index" in run("find", "walks", "--db", tmp_path / "none.db").stderr
    assert not (tmp_path / "none.db").exists()


def test_an_index_in_format_1_opens_whole(tmp_path, bvh):
    db = tmp_path / "index.db"
    shutil.copy(Path(__file__).with_name("index_1.db"), db)
    (match,) = kinescribe.find("walks then kicks with the right leg", db)
    assert (match.path, match.frames[0] / 30) == ("/takes/take.bvh", pytest.approx(match.start))
    assert [one.path for one in kinescribe.find(like=bvh, db=db, start=4, end=9)] == ["/takes/take.bvh"]
    assert names("take", db) == ["take.bvh"]
    assert db.read_bytes() == Path(__file__).with_name("index_1.db").read_bytes()  # reading changes nothing
    assert kinescribe.index(bvh.parent, db).described == 1
    assert [match.path for match in kinescribe.find("walks then kicks", db)].count(str(bvh)) == 1
    assert match in kinescribe.find("walks then kicks with the right leg", db)
    with closing(sqlite3.connect(db)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (store.FORMAT,)
        connection.execute(f"PRAGMA user_version = {store.FORMAT + 1}")
    with pytest.raises(kinescribe.InputError, match="upgrade kinescribe"):
        kinescribe.find("walks", db)


def test_a_films_sentences_are_searched_by_their_words(tmp_path):
    texts = ["The person in the red coat runs.", "Text reads: 40 years later.", "The person in the blue coat sits."]
    cues = [kinescribe.Cue(f"c{n}", 2 * n, 2 * n + 1, text, confidence=0.8) for n, text in enumerate(texts)]
    film = kinescribe.Description(source=kinescribe.Source("a.mp4", None, "", "film", 9, 25), model="film", cues=cues)
    db = tmp_path / "index.db"
    with store.opened(db, writing=True) as connection:
        for _ in range(2):  # the second replaces the first
            entry = store.Entry(b"/a.mp4", 1, "", "", "", "", "{}", b"", None, True)
            store.put(connection, entry, Record(clips=[_of_clip(film, _film_frames(25), [])]))
    queries = [
        "jogging",
        "coats",
        "40 years",
        "red coat then sits",
        "sits then runs",
        "green coat",
        "runs in a blue coat",
    ]
    found = [sorted(match.frames for match in kinescribe.find(query, db)) for query in queries]
    assert found == [[(0, 24)], [(0, 24), (100, 124)], [(50, 74)], [(0, 124)], [], [], []]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def test_a_cluster_that_is_not_there_gets_one_line(indexed, tmp_path):
    result = run("index", indexed[0], "--db", tmp_path / "index.db", "--ray", f"127.0.0.1:{free_port()}")
    assert (result.exit_code, "no Ray cluster answers" in result.stderr) == (1, True)


def test_a_ray_cluster_makes_the_same_index(indexed, tmp_path):
    # With no cluster config in its home, Ray asks the clouds' metadata services where it is.
    (tmp_path / "ray_bootstrap_config.yaml").write_text("max_workers: 0\n")
    environment = os.environ | {
        "HOME": str(tmp_path),
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_AUTH_MODE": "token",
        "RAY_AUTH_TOKEN": secrets.token_hex(),
    }
    port, ray = free_port(), Path(sys.executable).with_name("ray")
    start = f"start --head --block --num-cpus 2 --node-ip-address 127.0.0.1 --port {port} --include-dashboard false"
    options = {"env": environment | {"PYTHONUNBUFFERED": "1"}, "text": True}
    with subprocess.Popen([ray, *start.split()], stdout=subprocess.PIPE, start_new_session=True, **options) as head:
        try:
            assert any("--block" in line for line in head.stdout)
            command = ["index", indexed[0], "--db", tmp_path / "index.db", "--ray", f"127.0.0.1:{port}"]
            subprocess.run([*KINESCRIBE, *command], check=True, timeout=240, **options)
        finally:
            os.killpg(head.pid, signal.SIGTERM)
    for query in ("kicks", "waves", "walks then kicks"):
        here, there = (
            sorted(kinescribe.find(query, db), key=lambda match: match.path)
            for db in (indexed[1], tmp_path / "index.db")
        )
        assert here == there != []
