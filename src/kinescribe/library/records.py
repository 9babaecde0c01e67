"""The records that the index holds for a file, and those that a search gives back."""

from msgspec import Struct

POSES = 8


class Hints(Struct, frozen=True, omit_defaults=True):
    """What the user offers for files that can't be described without it."""

    fps: float | None = None
    skeleton: dict[str, str] | None = None


class Event(Struct):
    """Something that can be searched for: a cue, or a turn within one."""

    person: str
    action: str | None
    """None where the text is searched instead: in a film, and once more for each cue of a corrected take."""
    side: str | None
    count: int | None
    direction: str | None
    turn: float | None
    pace: str | None
    start: float
    end: float
    first_frame: int
    last_frame: int
    weight: float
    text: str


class Trace(Struct):
    """An embedding of one performer's movement, for `find --like`."""

    signatures: bytes
    rows: bytes
    frames: list[tuple[int, int]]
    """The first and last frame of each row."""


class Traits(Struct):
    """What a library is filtered by, and what its grid plays."""

    seconds: float
    frames: tuple[int, int]
    loops: bool | None = None
    root_motion: bool | None = None
    rig: str = ""
    poses: bytes = b""
    """`POSES` poses, by which copies and mirror images are told."""
    figure: bytes = b""


class Window(Struct, array_like=True):
    """The part of a clip that a gist is of."""

    start: float
    end: float
    frames: tuple[int, int]


class ClipRecord(Struct):
    name: str | None
    description: bytes
    """The description's JSON, compressed with zlib."""
    events: list[Event]
    traces: list[Trace]
    traits: Traits
    gists: bytes = b""
    windows: list[Window] = []


class Record(Struct):
    sha256: str = ""
    clips: list[ClipRecord] = []
    companions: list[bytes] = []
    hints: Hints = Hints()
    """The hints that the file needed."""
    failure: str | None = None
    """Why the whole file failed or, beside `clips`, why its other clips did."""
    is_motion: bool = True
    """False for a table or a model that holds something else."""
    retry: bool = False
    """Whether to try again next time, though the file stays as it is."""


class Match(Struct):
    path: str
    clip: str | None
    start: float
    end: float
    frames: tuple[int, int]
    """The first and the last frame, as the file numbers them."""
    text: str
    score: float
    why: str = ""
    fits: bool = True
    """False for one of the nearest, when nothing fits."""


class Found(list[Match]):
    """Matches, best first, with `notes` on what the search couldn't take into account.

    When there are none, `nearest` holds what came closest.
    """

    def __init__(self, matches: list[Match], notes: list[str]) -> None:
        super().__init__(match for match in matches if match.fits)
        self.notes, self.nearest = notes, [match for match in matches if not match.fits]
