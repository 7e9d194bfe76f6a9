"""The four icons: a speech bubble whose colour and sign both give the state.

A shape is a function from a point of the unit square to its distance from the shape's edge,
negative inside. That gives smooth edges at any size, with no imaging library.
"""

import math
from collections.abc import Callable
from functools import cache
from itertools import product

Point = tuple[float, float]
Shape = Callable[[float, float], float]


def _stroke(start: Point, end: Point, radius: float) -> Shape:
    (x0, y0), (dx, dy) = start, (end[0] - start[0], end[1] - start[1])

    def distance(x: float, y: float) -> float:
        along = _clamp(((x - x0) * dx + (y - y0) * dy) / (dx * dx + dy * dy or 1))
        return math.hypot(x - x0 - along * dx, y - y0 - along * dy) - radius

    return distance


def _dot(x: float, y: float, radius: float) -> Shape:
    return _stroke((x, y), (x, y), radius)


def _bubble(x: float, y: float) -> float:
    """A rounded square whose lower left corner is nearly sharp."""
    radius = 0.05 if x < 0.5 < y else 0.42
    dx, dy = abs(x - 0.5) - 0.455 + radius, abs(y - 0.5) - 0.455 + radius
    return math.hypot(max(dx, 0), max(dy, 0)) + min(max(dx, dy), 0) - radius


_WHITE, _INK = (255, 255, 255), (48, 32, 4)
# The bubble's colour, which is a middle tone for light and dark panels alike; the sign's; the sign.
_DESIGNS = {
    "idle": (
        (22, 163, 134),
        _WHITE,
        [_stroke((0.29, 0.52), (0.44, 0.67), 0.06), _stroke((0.44, 0.67), (0.71, 0.36), 0.06)],
    ),
    "working": ((56, 128, 240), _WHITE, [_dot(x, 0.5, 0.08) for x in (0.27, 0.5, 0.73)]),
    "paused": (
        (124, 132, 146),
        _WHITE,
        [_stroke((x, 0.34), (x, 0.66), 0.064) for x in (0.375, 0.625)],
    ),
    "attention": (
        (247, 173, 38),
        _INK,
        [_stroke((0.5, 0.27), (0.5, 0.52), 0.066), _dot(0.5, 0.73, 0.076)],
    ),
}
STATES = tuple(_DESIGNS)


@cache
def pixels(state: str, size: int, order: str) -> bytes:
    """Row by row, a byte for each channel of `order`, such as "ARGB"."""
    fill, ink, sign = _DESIGNS[state]
    image = bytearray()
    for row, column in product(range(size), repeat=2):
        x, y = (column + 0.5) / size, (row + 0.5) / size
        inked = _clamp(0.5 - min(shape(x, y) for shape in sign) * size)
        channels = {c: f + (i - f) * inked for c, f, i in zip("RGB", fill, ink, strict=True)}
        channels["A"] = 255 * _clamp(0.5 - _bubble(x, y) * size)
        image.extend(round(channels[name]) for name in order)
    return bytes(image)


def _clamp(value: float) -> float:
    return min(max(value, 0), 1)
