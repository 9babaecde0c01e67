"""Examples from the user's own folder: one for each stretch with a sentence, and one for each whole take."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from kinescribe.english.inflection import stem
from kinescribe.errors import reading
from kinescribe.motion.body.cutting import cut, is_mostly_lost, seconds_of
from kinescribe.motion.readers import Given
from kinescribe.motion.text.captioning.phrases import first_action
from kinescribe.motion.text.timed import Timed
from kinescribe.progress import Progress
from kinescribe.training.motion.datasets.common.example import Example, Skips
from kinescribe.training.motion.datasets.own.folder import ROUNDING_SECONDS, OwnData, body_in, stretch_of, takes_of
from kinescribe.training.motion.datasets.own.row import Row, Stretch
from kinescribe.training.motion.datasets.own.splits import name_of, with_splits
from kinescribe.training.motion.labels.splits import Split

LONGEST_JOINED_SECONDS = 60
_SUBJECT = re.compile(
    r"((an?|the|this) (person|human|man|woman|figure|character|performer|actor|dancer)|some(one|body)|s?he) "
    r"(?=(\w+ly )?\w+s\b)",
    re.IGNORECASE,
)
_THEN = re.compile(r"(and )?(then|next|finally),? ", re.IGNORECASE)


def read(
    folder: Path, splits: Collection[Split], seed: int, given: Given, mapping: Mapping[str, str], progress: Progress
) -> tuple[list[Example], list[str]]:
    data, skips, examples = OwnData.read(folder), Skips(), []
    top = (folder if folder.is_dir() else folder.parent).resolve()
    with reading(data.path):
        rows, notes = with_splits(data.rows, top, seed)
        files: dict[Path, list[Row]] = {}
        for row in rows:
            files.setdefault(row.file, []).append(row)
        wanted = [own for own in files.values() if any(row.split in splits for row in own)]
        for done, own in enumerate(wanted, 1):
            for example in _examples_in_file(own, top, splits, given, mapping, skips):
                if is_mostly_lost(example.body):
                    skips.add("stretches in which the capture was mostly lost", example.name)
                else:
                    examples.append(example)
            progress("reading takes", done, len(wanted))
    if left := sum(not row.is_by_a_person for row in rows):
        notes.append(f"cues that were left as a model wrote them count as generated sentences: {left:,}")
    return examples, notes + data.notes + skips.notes()


def _examples_in_file(
    rows: list[Row], top: Path, splits: Collection[Split], given: Given, mapping: Mapping[str, str], skips: Skips
) -> Iterator[Example]:
    with reading(rows[0].file):
        takes = takes_of(rows[0], given)
    parts: dict[tuple[str, str, Split], list[Row]] = {}
    for row in rows:
        parts.setdefault((name_of(row, top), (row.performer or "").casefold(), row.split or "train"), []).append(row)
    for (name, performer, split), own in parts.items():
        if split in splits:
            with reading(own[0].file):
                body = body_in(takes, own[0], mapping)
            performers, sides = zip(*(key[1:] for key in parts if key[0] == name), strict=True)
            take = Example(f"{name}#{performer}" if len(set(performers)) > 1 else name, body, [], split)
            yield from _examples(take, own, len(set(sides)) > 1, skips)


def _examples(take: Example, rows: list[Row], is_shared: bool, skips: Skips) -> Iterator[Example]:
    """An example for each stretch, then one for the whole take, unless it `is_shared` with another split."""
    stretches: dict[Stretch, list[Row]] = {}
    for row in rows:
        stretches.setdefault(stretch_of(row, take.body), []).append(row)
    seconds = seconds_of(take.body)
    whole = [stretch for stretch in stretches if stretch[0] == 0 and stretch[1] > seconds - ROUNDING_SECONDS]
    written = [row for stretch in whole for row in stretches.pop(stretch)]
    stretches = dict(sorted(stretches.items()))
    for stretch, own in stretches.items():
        yield _told(_part(take, stretch), own)
    if written:
        yield replace(_told(take, written), segments=_segments(stretches, 0, skips))
    elif not is_shared:
        for run in _runs(list(stretches)):
            start = run[0][0] if seconds > LONGEST_JOINED_SECONDS else 0
            part = _part(take, (start, max(end for _, end in run))) if seconds > LONGEST_JOINED_SECONDS else take
            chosen = {stretch: stretches[stretch] for stretch in run}
            yield replace(part, sentences=_joined(chosen), by_people=False, segments=_segments(chosen, start, skips))


def _told(example: Example, rows: list[Row]) -> Example:
    return replace(example, sentences=[row.sentence for row in rows], by_people=all(row.is_by_a_person for row in rows))


def _part(take: Example, stretch: Stretch) -> Example:
    return replace(take, name=f"{take.name}@{stretch[0]:g}-{stretch[1]:g}", body=cut(take.body, *stretch))


def _runs(stretches: list[Stretch]) -> list[list[Stretch]]:
    """Groups of two or more stretches that one sentence can tell: all of them, unless the take is long."""
    runs: list[list[Stretch]] = []
    for stretch in stretches:
        if runs and stretch[1] - runs[-1][0][0] <= LONGEST_JOINED_SECONDS:
            runs[-1].append(stretch)
        else:
            runs.append([stretch])
    return [run for run in runs if len(run) > 1]


def _joined(stretches: dict[Stretch, list[Row]]) -> list[str]:
    """Sentences that tell all the stretches in order: as many as the stretch with the most has."""
    return [
        joined([(*stretch, own[number % len(own)].sentence) for stretch, own in stretches.items()])
        for number in range(max(map(len, stretches.values())))
    ]


def _segments(stretches: dict[Stretch, list[Row]], zero: float, skips: Skips) -> list[Timed]:
    segments = []
    for (start, end), own in stretches.items():
        named = [_base_form(row.action) for row in own if row.action]
        if action := next(filter(None, named or (first_action(row.sentence) for row in own)), None):
            segments.append(Timed(action, start - zero, end - zero))
        else:
            skips.add("from the timing scores, sentences with no action word, and no action given", own[0].place)
    return segments


def _base_form(action: str) -> str:
    """`sitting_down` is "sit down", as in a caption's phrases. The user's own name, such as "crane kick", stays."""
    words = action.replace("_", " ").split()
    known = first_action(" ".join(words))
    return known if known and list(map(stem, known.split())) == list(map(stem, words)) else action


def joined(stretches: Sequence[tuple[float, float, str]]) -> str:
    """One sentence from several (start, end, sentence), in order: "A person walks then waves"."""
    _, reached, text = stretches[0]
    for start, end, sentence in stretches[1:]:
        for opening in (_THEN, _SUBJECT):
            sentence = sentence[found.end() :] if (found := opening.match(sentence)) else sentence
        link = "and meanwhile" if reached > (start + end) / 2 else "then"
        text, reached = f"{text.rstrip('.!;, ')} {link} {sentence[:1].lower()}{sentence[1:]}", max(reached, end)
    return text
