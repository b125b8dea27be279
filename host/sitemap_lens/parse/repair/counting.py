"""Line numbers for positions in a text. Counting from the start each time would make a walk quadratic."""


class RunningCount:
    """Counts line breaks, or another marker, from the position last asked for."""

    def __init__(self, text: bytes, marker: bytes = b"\n", start: int = 1) -> None:
        self._text, self._marker = text, marker
        self._position, self._count = 0, start

    def at(self, position: int) -> int:
        if position >= self._position:
            self._count += self._text.count(self._marker, self._position, position)
        else:
            self._count -= self._text.count(self._marker, position, self._position)
        self._position = position
        return self._count
