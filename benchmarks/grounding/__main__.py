"""Print the tables for names, linking and the joint model. Tune with `--split validation` only."""

import argparse
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from rich.console import Console

from benchmarks.common import Result, print_table
from benchmarks.grounding import captions, names
from benchmarks.grounding.clips import real_clips
from benchmarks.grounding.halves import METHODS
from kinescribe.film.grounding.joint.model import JointModel, bundled_joint, load_joint
from kinescribe.film.grounding.linker.link import link
from kinescribe.progress import silent
from kinescribe.scoring.film.heads import count_found
from kinescribe.scoring.film.linking import LinkingCounts, count_links
from kinescribe.scoring.film.table import Row, score_systems
from kinescribe.storage.files import write_atomically
from kinescribe.training.film.joint.data import CASTINGS, NOT_SIMULATED, simulated_films
from kinescribe.training.film.joint.examples import examples_of
from kinescribe.training.film.joint.recipe import train_joint

_PARTS = ("names", "linking", "joint", "captions")
_ABLATIONS = ("attention", "supervision", "statistics", "previous-grounding")


def linking(data: Path, split: str, work: Path) -> Iterator[Result]:
    clips = real_clips(data, split, work)
    found = [count_found(clip.path, clip.footage.tracks, clip.heads) for clip in clips]
    heads = sum(len(clip.heads) for clip in clips)
    for what, count in zip(("Detection", "Track"), map(sum, zip(*found, strict=True)), strict=True):
        yield Result(f"Real: {what} recall", count / heads, None, f"{count} of {heads}")
    for name, method in METHODS.items():
        counts = count_links((clip.linked(clip.read_script, method), clip.true_script) for clip in clips)
        yield from _linking_results(f"Real, {name}", counts, None if method else 0.9)
    counts = count_links((clip.linked(clip.true_script), clip.true_script) for clip in clips)
    yield from _linking_results("Real, with every pronoun known", counts)
    brief = [clip.with_brief_cues(0.8) for clip in clips]
    counts = count_links((clip.linked(clip.read_script), clip.true_script) for clip in brief)
    yield from _linking_results("Real, with cues of 0.8 s", counts)
    for what, episodes in (("episodes", 1), ("series", 100)):
        films = list(simulated_films(data, split, 1, silent, episodes))
        for name, method in METHODS.items():
            linked = [
                replace(film, linking=link(film.footage, film.script, method=method)) if method else film
                for film in films
            ]
            yield from _linking_results(f"Simulated {what}, {name}", count_links((one, one.script) for one in linked))


def _linking_results(what: str, counts: LinkingCounts, target: float | None = None) -> Iterator[Result]:
    wrongly = f"{counts.untracked_linked} of {counts.untracked} with no track were linked"
    yield Result(
        f"{what}: accuracy", counts.best_right / counts.tracked, target, f"{counts.best_right} of {counts.tracked}"
    )
    yield Result(
        f"{what}: links right", counts.linked_right / max(counts.linked, 1), None, f"of {counts.linked}; {wrongly}"
    )
    yield Result(f"{what}: mentions rightly linked", counts.linked_right / counts.tracked, None)


def joint(data: Path, split: str, work: Path) -> None:
    ablated = _ablated(data, work)
    models = {"Joint": bundled_joint(), "without attention": ablated.pop("without attention")}
    real = [clip.linked(clip.true_script) for clip in real_clips(data, split, work)]
    for title, films in (("Real", real), ("Simulated", simulated_films(data, split, 1, silent))):
        films = list(films)
        print(f"\n{title}: {sum(len(film.clips) for film in films)} sentences")
        _print_rows(score_systems(films, models, ["linker", "predicted"]))
        _print_rows(row for row in score_systems(films, ablated, ["linker"]) if row.system in ablated)


def _ablated(data: Path, work: Path) -> dict[str, JointModel]:
    paths = {part: work / f"without-{part}.model" for part in _ABLATIONS}
    missing = [part for part in paths if not paths[part].exists()]
    examples = {False: [], True: []}
    for film in simulated_films(data, "train", CASTINGS, silent) if missing else ():
        for largest, own in examples.items():
            own += examples_of(film, largest)
    for part in missing:
        own, checkpoint = examples[part == "previous-grounding"], paths[part].with_suffix(".checkpoint")
        model = train_joint(own, part, [*NOT_SIMULATED, part], None, checkpoint, Console(stderr=True))
        write_atomically(paths[part], model.to_bytes())
    return {f"without {part}": load_joint(path) for part, path in paths.items()}


def _print_rows(rows: Iterable[Row]) -> None:
    for row in rows:
        scores = ", ".join(f"{name} {value:.3f}" for name, value in row.scores.items())
        print(f"| {row.system} | {row.previous} | {scores} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder of video sets")
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--work", type=Path, default=Path("build/grounding"), help="keeps the ablated models")
    parser.add_argument("--only", choices=_PARTS, help="names and captions have a test split alone")
    options = parser.parse_args()
    parts = [options.only] if options.only else _PARTS if options.split == "test" else ("linking", "joint")
    options.work.mkdir(parents=True, exist_ok=True)
    if "names" in parts:
        print_table(names.score(options.data))
    if "linking" in parts:
        print_table(linking(options.data, options.split, options.work))
    if "joint" in parts:
        joint(options.data, options.split, options.work)
    if "captions" in parts:
        _print_rows(captions.score(options.data, options.work))


if __name__ == "__main__":
    main()
