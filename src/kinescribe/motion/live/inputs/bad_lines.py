"""Count a stream's unreadable lines. A few are skipped, and a stream of nothing else is refused."""

from kinescribe.errors import InputError

_MOST_BEFORE_A_FRAME = 50


class BadLines:
    def __init__(self) -> None:
        self.has_usable = False
        self._lines = 0
        self._ends_mid_line = False
        self._fault: InputError | None = None

    @property
    def notes(self) -> list[str]:
        garbled = self._lines - self._ends_mid_line
        return [
            *[f"skipped {garbled} garbled line{'s' * (garbled > 1)}"] * bool(garbled),
            *["ends in the middle of a line, which was left out"] * self._ends_mid_line,
        ]

    def count_usable(self) -> None:
        self.has_usable, self._ends_mid_line = True, False

    def count(self, line: str, fault: InputError) -> None:
        self._lines += 1
        self._ends_mid_line = not line.endswith("\n")
        if not (self._fault and self._ends_mid_line):
            self._fault = fault
        if self._lines >= _MOST_BEFORE_A_FRAME:
            self.check_end()

    def check_end(self) -> None:
        if self._fault and not self.has_usable:
            raise self._fault
