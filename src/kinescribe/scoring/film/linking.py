"""§6.2: how often a name or pronoun is tied to the right track."""

from collections.abc import Iterable
from dataclasses import dataclass

from kinescribe.film.grounding.linker.link import LinkedFilm
from kinescribe.film.grounding.script.records import Script


@dataclass
class LinkingCounts:
    tracked: int = 0
    """Mentions whose person has a track in the clip."""
    best_right: int = 0
    """Of those, where the likeliest track is theirs, however unsure the linker is. This is the paper's accuracy."""
    linked: int = 0
    linked_right: int = 0
    untracked: int = 0
    untracked_linked: int = 0


def count_links(films: Iterable[tuple[LinkedFilm, Script]]) -> LinkingCounts:
    """Count right and wrong links. Each film comes with its true script, so a misread name or pronoun counts too."""
    counts = LinkingCounts()
    for film, true_script in films:
        for index, (sentence, truth) in enumerate(zip(true_script.sentences, film.truth or [], strict=True)):
            read = {reference.span[1]: reference.role for reference in film.script.sentences[index].references}
            for reference in (one for one in sentence.references if one.role is not None):
                role, right = read.get(reference.span[1]), truth.get(reference.role or 0, [])
                best = None if role is None else film.linking.best_figure(index, role)
                linked = [] if role is None else film.linking.links[index].get(role, [])
                counts.tracked += bool(right)
                counts.best_right += best in right
                counts.linked += bool(linked)
                counts.linked_right += bool(linked) and linked[0] in right
                counts.untracked += not right
                counts.untracked_linked += bool(linked) and not right
    return counts
