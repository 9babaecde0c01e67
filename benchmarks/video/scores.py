"""The clips' movement cues against their labels, and against the model-labelled verdicts in `verdicts.csv`.

A clip's action is named if any cue has it, so read that beside the share of cues that are right. A count that isn't
given is wrong, and a repetition counts once even if it is told in a cue of its own.
"""

from benchmarks.film.tally import Tally
from benchmarks.video.clips import ACTION_OF, Clip
from kinescribe import Cue, Description

Drafts = dict[Clip, Description]


def score(drafts: Drafts) -> list[Tally]:
    whole = {clip: draft for clip, draft in drafts.items() if clip.is_whole}
    named = {
        clip: any(clip.is_main(cue.action) for cue in drafts[clip].cues) for clip in drafts if clip.label in ACTION_OF
    }
    counts = [(clip.count, _count(clip, draft)) for clip, draft in whole.items() if clip.count and clip in named]
    falls = [
        (bool(clip.shows("fall")), any(cue.action == "fall" for cue in draft.cues)) for clip, draft in whole.items()
    ]
    cues = [(clip.is_whole, cue.confidence, clip.shows(cue.action)) for clip in drafts for cue in drafts[clip].cues]
    return [
        Tally("Main action named", [hit for clip, hit in named.items() if clip.is_whole], 0.8),
        Tally("The same, of one person", [hit for clip, hit in named.items() if clip.is_whole and clip.is_alone]),
        Tally("Count exact", [found == count for count, found in counts], 0.8),
        Tally("Count within one", [found > 0 and abs(found - count) <= 1 for count, found in counts], 0.95),
        Tally("Counts that were given and are exact", [found == count for count, found in counts if found]),
        Tally("Falls reported", [said for fell, said in falls if fell], 0.9),
        Tally("Other clips with no fall", [not said for fell, said in falls if not fell], 0.98),
        Tally("Cues that have been judged", [right is not None for _, _, right in cues], 1),
        Tally("Cues that are right", [bool(right) for is_whole, _, right in cues if is_whole]),
        Tally(
            "The same, with confidence 0.8 or more",
            [bool(right) for own, sure, right in cues if own and sure >= 0.8],
            0.93,
        ),
        Tally(
            "Clips of one person that give one", [len(whole[clip].people) == 1 for clip in whole if clip.is_alone], 0.95
        ),
        Tally("Part of a body: main action named", [hit for clip, hit in named.items() if not clip.is_whole]),
        Tally("Part of a body: cues that are right", [bool(right) for is_whole, _, right in cues if not is_whole]),
    ]


def unjudged(drafts: Drafts) -> list[tuple[Clip, Cue]]:
    return [(clip, cue) for clip, draft in drafts.items() for cue in draft.cues if clip.shows(cue.action) is None]


def _count(clip: Clip, draft: Description) -> int:
    return sum(cue.facts.get("count", 0) for cue in draft.cues if clip.is_main(cue.action))
