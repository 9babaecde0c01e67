"""The sentences that agree with an action and its measurements. The decoder may write only these.

The patterns follow those that are commonest in KIT-ML's and HumanML3D's sentences.
"""

from collections.abc import Collection

from kinescribe.motion.actions import Action

START, END = "<start>", "<end>"
SLOTS = ("<limb>", "<count>", "<direction>", "<pace>", "<turn>", "<posture>", "<still>")
SUBJECT = ("a", "person")
NOISE = ("the", "joints", "move", "erratically,", "as", "in", "noise")

Sentence = tuple[str, ...]


def sentences(action: Action | None, slots: Collection[str]) -> list[Sentence]:
    """Token sequences, the most usual first. A slot's token stands for measured words."""

    def given(*options: str) -> str:
        return " ".join(option for option in options if option.split()[-1] in slots)

    if action is None:
        travel = "while travelling <direction>" if "<limb>" in slots else "<direction>"
        predicates = [given("<still>") or f"moves {given('<limb>', '<pace>', travel, '<posture>')}"]
    elif action.travels:
        predicates = [
            f"{action.phrase} {given('<direction>', '<pace>', '<count>', 'and turns <turn>')}",
            f"{action.phrase} {given('<pace>', '<direction>', '<count>', 'while turning <turn>')}",
        ]
    elif action.limb_is_object:
        predicates = [f"{action.phrase} {given('<limb>', '<count>')}"]
    else:
        predicates = [
            f"{action.phrase} {given('<count>', 'with <limb>', '<turn>')}",
            f"{action.phrase} {given('with <limb>', '<count>', '<turn>')}",
        ]
    return list(dict.fromkeys((*SUBJECT, *predicate.split(), END) for predicate in predicates))
