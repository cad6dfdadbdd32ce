"""Small pictures of the games, for `render_mode="rgb_array"`."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Machine, Ocean

Frame = NDArray[np.uint8]
# Video encoders want multiples of 16.
WIDTH, HEIGHT = 512, 384
_WATER, _FISH, _LEARNER = 0x0B2239, 0x5FB4E6, 0xFFC845


def _rgb(colour: int) -> tuple[int, int, int]:
    return colour >> 16, colour >> 8 & 255, colour & 255


class _Canvas:
    """Shows a box of the game, whose y points down, in the middle of a frame."""

    def __init__(self, low: ArrayLike, high: ArrayLike) -> None:
        size = np.subtract(high, low)
        self.frame: Frame = np.full((HEIGHT, WIDTH, 3), _rgb(_WATER), np.uint8)
        self.scale = 0.96 * float(np.min([WIDTH, HEIGHT] / size))
        self.offset = np.array([WIDTH, HEIGHT]) / 2 - self.scale * np.add(low, high) / 2

    def _pixel(self, point: ArrayLike) -> NDArray[np.float64]:
        return np.asarray(np.multiply(point, self.scale) + self.offset, np.float64)

    def disc(self, centre: ArrayLike, radius: float, colour: int) -> None:
        (x, y), radius = self._pixel(centre), max(radius * self.scale, 1)
        rows = np.arange(max(int(y - radius), 0), min(int(y + radius) + 1, HEIGHT))
        columns = np.arange(max(int(x - radius), 0), min(int(x + radius) + 1, WIDTH))
        down, across = np.nonzero(np.hypot(rows[:, None] + 0.5 - y, columns + 0.5 - x) <= radius)
        self.frame[rows[down], columns[across]] = _rgb(colour)

    def line(self, start: ArrayLike, end: ArrayLike, colour: int) -> None:
        first, last = self._pixel(start), self._pixel(end)
        xs, ys = np.floor(np.linspace(first, last, int(np.abs(last - first).max()) + 2)).astype(np.intp).T
        shows = (xs >= 0) & (xs < WIDTH) & (ys >= 0) & (ys < HEIGHT)
        self.frame[ys[shows], xs[shows]] = _rgb(colour)


def ocean_frame(ocean: Ocean) -> Frame:
    bounds, learners = ocean.settings()["bounds"], {player["fish"]["id"] for player in ocean.players()}
    canvas = _Canvas(bounds["min"], bounds["max"])
    for fish, centre, radius in zip(ocean.ids.tolist(), ocean.positions, ocean.radii.tolist(), strict=True):
        canvas.disc(centre, radius, _LEARNER if fish in learners else _FISH)
    return canvas.frame


def machine_frame(machine: Machine) -> Frame:
    drawing = machine.debug_draw()
    lines, circles = drawing["lines"], drawing["circles"]
    ends = np.concatenate([lines["from"], lines["to"]])
    # The side walls reach far above the claws.
    top = min(y for claw in machine.claws() for _, y in claw["cable"])
    canvas = _Canvas([ends[:, 0].min(), top], ends.max(axis=0))
    for centre, radius, colour in zip(circles["centre"], circles["radius"].tolist(), circles["colour"], strict=True):
        canvas.disc(centre, radius, int(colour))
    for start, end, colour in zip(lines["from"], lines["to"], lines["colour"], strict=True):
        canvas.line(start, end, int(colour))
    return canvas.frame
