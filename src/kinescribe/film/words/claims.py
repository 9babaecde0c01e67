"""One thing found true of a person or a scene."""

from msgspec import Struct

OTHER = "{other}"
"""Where a predicate mentions a second person."""


class Claim(Struct, frozen=True):
    text: str
    """For a person, a predicate with its verb in base form; otherwise a sentence."""
    odds: float = 1.5
    """The default is for what was measured from tracks."""
    gist: str = ""
    """A shorter form, for a short gap. A person's claims with one gist repeat each other."""
    seen_by_model: bool = False

    @property
    def mere_presence(self) -> bool:
        """It is news only when the person hasn't been mentioned for a while."""
        return self.text.startswith(("be in view", "be seen", "be near"))
