"""Films beside PySceneDetect and an earlier release, and beside the time that they play.

`track` and `describe` are timed once on each clip, with nothing of it in the cache and the models already converted.
"""

import io
import json
import os
import subprocess
import tarfile
import tempfile
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path

import av

from benchmarks.film.labels import subtitles_of
from benchmarks.film.shots import EVERY_KIND, f1, labelled_transitions
from benchmarks.speed.table import Row, times
from benchmarks.speed.timing import Timing, kinescribe, python, race, run

PACKAGES = ("onnxruntime", "av", "opencv-python-headless", "scenedetect-headless")

_ROOT, _EARLIER = Path(__file__).parents[2], "605ab19"
_LONG_MINUTES = float(os.environ.get("FILM_MINUTES", 15))
_FEWEST_CUES = {
    ("star_trek_angel_one.webm",): 11,
    ("tears_of_steel_opening.mp4",): 17,
    ("tears_of_steel_battle.webm",): 13,
    ("mary_poppins.mp4", "friends.mp4", "hamilton_white_house.mp4", "chaplin.mp4", "his_girl_friday.mp4"): 19,
}
"""The fewest cues that each draft may have, so that `describe` can't get faster by saying less."""
# Each prints, for each film, the first frame of every shot but the first.
_OUR_SHOTS = """
import pathlib, sys, numpy
from kinescribe.film.media.frames import Film
from kinescribe.film.tracking.shots import Thumbnail, find_boundaries
for path in sys.argv[1:]:
    thumbnails = list(map(Thumbnail.of, Film(pathlib.Path(path)).frames()))
    print(numpy.searchsorted([one.time for one in thumbnails], find_boundaries(thumbnails)).tolist())
"""
_THEIR_SHOTS = """
import sys, scenedetect
for path in sys.argv[1:]:
    print([start.frame_num for start, _ in scenedetect.detect(path, scenedetect.AdaptiveDetector())[1:]])
"""


def _afresh(scratch: Path, *arguments: object, code: Path = _ROOT / "src") -> Callable[[], Timing]:
    """With nothing of the film in the cache."""
    command = kinescribe(*arguments, "--json")
    return lambda: run(["env", f"KINESCRIBE_CACHE={tempfile.mkdtemp(dir=scratch)}", f"PYTHONPATH={code}", *command])


def _length(timing: Timing) -> float:
    return json.loads(timing.output)["source"]["duration"]


def shots(data: Path, scratch: Path) -> Iterator[Row]:
    rows = labelled_transitions(data / "shots")
    names = sorted({row["video"] for row in rows})
    paths = [data / "shots" / name for name in names]
    ours, peer = race(*(python(code, *paths) for code in (_OUR_SHOTS, _THEIR_SHOTS)))
    our_f1, their_f1 = (
        f1(rows, dict(zip(names, map(json.loads, one.output.splitlines()), strict=True)), EVERY_KIND)[0]
        for one in (ours, peer)
    )
    ratio = peer.seconds / ours.seconds
    yield Row(
        "Three clips",
        ours,
        f"{times(ratio)} PySceneDetect's speed",
        f"{times(1.5)}, F1 no lower",
        ratio >= 1.5 and our_f1 >= their_f1,
    )


def track(data: Path, scratch: Path) -> Iterator[Row]:
    for name in ("star_trek_angel_one.webm", "tears_of_steel_battle.webm", "mary_poppins.mp4"):
        film = data / "films" / name
        (ours,) = race(_afresh(scratch, "track", film), repeats=1)
        share = ours.seconds / _length(ours)
        yield Row(film.stem, ours, f"{times(share)} its length", times(0.5), share <= 0.5)


def describe(data: Path, scratch: Path) -> Iterator[Row]:
    """Each film is also described by release 0.5.0, which is taken from this repository's history."""
    archive = subprocess.run(["git", "archive", _EARLIER, "src"], cwd=_ROOT, capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(archive)) as members:
        members.extractall(scratch / "earlier", filter="data")

    def described(film: Path) -> list[Timing]:
        subtitles = subtitles_of(film)
        arguments = "describe", film, *(["--subtitles", subtitles] if subtitles else [])
        return [_afresh(scratch, *arguments, code=code)() for code in (_ROOT / "src", scratch / "earlier" / "src")]

    described(data / "films" / "chaplin.mp4")  # the first run after an install converts the models
    sets = {tuple(data / "films" / name for name in names): fewest for names, fewest in _FEWEST_CUES.items()}
    for films, fewest in (sets | {(_in_1080p(data / "films" / "tears_of_steel_battle.webm", scratch),): 13}).items():
        runs, earlier = zip(*map(described, films), strict=True)
        seconds, length = sum(one.seconds for one in runs), sum(map(_length, runs))
        cues, ratio = (
            sum(len(json.loads(one.output)["cues"]) for one in runs),
            seconds / sum(one.seconds for one in earlier),
        )
        ours = Timing(seconds, sum(one.processor_seconds for one in runs), max(one.peak_bytes for one in runs), "")
        what = f"{len(films)} short clips" if films[1:] else films[0].stem
        yield Row(
            f"{what}, {cues} cues",
            ours,
            f"{times(seconds / length)} its length; {times(ratio)} 0.5.0's",
            f"{times(1)} each, {fewest} cues, 2.5 GB",
            seconds <= length and ratio <= 1 and cues >= fewest and ours.peak_bytes < 2.5e9,
        )


def _in_1080p(source: Path, scratch: Path) -> Path:
    scaled = ["-vf", "scale=1920:1080:force_original_aspect_ratio=decrease,pad=1920:1080:-1:-1", "-preset", "veryfast"]
    subprocess.run(["ffmpeg", "-loglevel", "error", "-i", source, *scaled, path := scratch / "1080p.mp4"], check=True)
    return path


def long_film(data: Path, scratch: Path) -> Iterator[Row]:
    """One clip over and over, for 15 minutes, or for as many as FILM_MINUTES says."""
    source = data / "films" / "tears_of_steel_battle.webm"
    films = [_looped(source, scratch / f"{part}.mkv", 60 * _LONG_MINUTES / part) for part in (1, 10)]
    long, short = race(*(_afresh(scratch, "track", film) for film in films), repeats=1, warm_up=False)
    ratio = long.seconds / short.seconds
    yield Row(
        f"`track`, {_length(long) / 60:.0f} minutes",
        long,
        f"{times(ratio)} a tenth of it",
        f"{times(11)}, under 2 GB",
        ratio <= 11 and long.peak_bytes < 2e9,
    )


def _looped(source: Path, path: Path, seconds: float) -> Path:
    """The picture over and over, copied and not encoded again. Its frames must be stored in the order shown."""
    with av.open(path, "w") as looped:
        for lap in count():
            with av.open(source) as film:
                stream = looped.streams[0] if lap else looped.add_stream_from_template(film.streams.video[0])
                for packet in (packet for packet in film.demux(video=0) if packet.size):
                    packet.pts = packet.dts = packet.pts + round(lap * film.duration / av.time_base / packet.time_base)
                    if packet.pts * packet.time_base >= seconds:
                        return path
                    packet.stream = stream
                    looped.mux(packet)


MEASURES = {"shots": shots, "track": track, "describe-film": describe, "long-film": long_film}
