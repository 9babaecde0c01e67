"""The poses in which a character waits between moves."""

from numpy.random import Generator

from kinescribe.performer.keyed.keys import Pose, between


def relaxed(style: Generator) -> Pose:
    """Anything from standing to attention to a hero's idle, with the feet apart and the arms clear of the body."""
    size = style.random() ** 1.5
    return Pose(drop=0.08 * size * style.random(), hips=-0.4 * size * style.random()).but(
        hands=(0.27 + 0.13 * size, -0.62 + 0.08 * size, style.uniform(0, 0.12)),
        left_foot=(0.15 * size, 0, 0.2 * size * style.random()),
        right_foot=(0.15 * size, 0, -0.2 * size * style.random()),
    )


def braced(style: Generator) -> Pose:
    """Left foot forward and knees bent, with the hands low."""
    stride, width = style.uniform([0.12, 0.02], [0.38, 0.2])
    return Pose(
        left=between(style, (0.25, -0.58, 0.05), (0.42, -0.4, 0.35)),
        right=between(style, (0.28, -0.58, -0.15), (0.48, -0.4, 0.2)),
        left_foot=(width * style.random(), 0, stride),
        right_foot=(width, 0, -stride),
        drop=style.uniform(0.03, 0.2),
        hips=-style.uniform(0.1, 0.8),
        lean=style.uniform(0, 0.4),
        twist=style.uniform(-0.1, 0.25),
    ).but(elbows=(0.8, -0.3, -0.7))


def boxing(style: Generator) -> Pose:
    height = style.uniform(-0.2, 0.08)
    return braced(style).but(
        left=between(style, (0.03, height - 0.08, 0.3), (0.17, height + 0.05, 0.52)),
        right=between(style, (0.05, height - 0.08, 0.12), (0.2, height + 0.03, 0.28)),
        elbows=(style.uniform(0.1, 0.6), -1, 0),
        lean=style.uniform(0, 0.25),
    )


def two_handed(style: Generator) -> Pose:
    """A long sword or an axe, held ready."""
    return braced(style).but(grip=between(style, (0, -0.5, 0.2), (0.2, -0.25, 0.4)))


def rifle_low(style: Generator) -> Pose:
    """A rifle held across the body, or at the hip."""
    right = between(style, (0.05, -0.45, 0.08), (0.22, -0.22, 0.26))
    across = style.random() < 0.6
    left = between(style, (0.05, -0.5, 0.2), (0.25, -0.2, 0.38)) if across else (-0.05, right[1] + 0.04, 0.52)
    return _either_footing(style).but(left=left, right=right, right_elbow=(0.8, -0.4, -0.6), left_elbow=(0.5, -1, 0))


def rifle_raised(style: Generator) -> Pose:
    height, turned = style.uniform([-0.14, 0.45], [0.06, 1.0])
    footing = _either_footing(style)
    return footing.but(
        left=(-style.uniform(0, 0.12), height + style.uniform(-0.02, 0.05), style.uniform(0.48, 0.68)),
        right=(style.uniform(0.08, 0.17), height - 0.03, style.uniform(0.15, 0.3)),
        left_elbow=(style.uniform(0, 0.5), -1, 0),
        right_elbow=(1, -style.uniform(0.1, 1.2), -0.2),
        twist=-turned - footing.hips,
        look=(0, style.uniform(0, 0.2)),
    )


def pistol_raised(style: Generator) -> Pose:
    height, footing = style.uniform(-0.12, 0.12), _either_footing(style)
    if style.random() < 0.25:
        return footing.but(right=(style.uniform(0, 0.2), height, 0.75), twist=style.uniform(0, 0.8) - footing.hips)
    grip = (style.uniform(0.02, 0.08), height + 0.02, style.uniform(0.45, 0.62))
    return footing.but(grip=grip, elbows=(0.6, -1, 0), twist=-footing.hips * style.uniform(0.4, 1))


def _either_footing(style: Generator) -> Pose:
    footing = (braced if style.random() < 0.6 else relaxed)(style)
    return footing.but(lean=0.6 * footing.lean)
