"""A script, with each name and pronoun tied to a role."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass
class Role:
    name: str
    pronoun: str | None = None


@dataclass
class Reference:
    span: tuple[int, int]
    role: int | None
    """None where the text doesn't settle who is meant, or never names them."""
    form: Literal["name", "pronoun"]
    possessive: bool = False
    is_subject: bool = False
    """Whether it is a clause's only subject."""


@dataclass
class Sentence:
    """One cue of the script, however many full stops it has."""

    start: float
    end: float
    text: str
    references: list[Reference] = field(default_factory=list)

    @property
    def roles(self) -> list[int]:
        """The roles that it mentions, once each, in order."""
        return list(dict.fromkeys(one.role for one in self.references if one.role is not None))


@dataclass
class Script:
    sentences: list[Sentence]
    roles: list[Role]
