"""Arm movements. Each starts and ends with the arms hanging; `style` varies how it is done."""

import numpy as np
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from kinescribe.motion.kinematics.geometry import smoothed, unit
from kinescribe.motion.kinematics.joints import Array
from kinescribe.performer.puppet import (
    FOREARM,
    HANGING,
    SHOULDER_WIDTH,
    UPPER_ARM,
    Controls,
    bend_towards,
    eased,
    there_and_back,
)

LIMBS_OF = {"left": [0], "right": [1], "both": [0, 1]}
_ELBOW_DOWN = np.array([0.5, -1, -0.2])


def arm_at_angles(bearing: float, upper_lift: Array | float, fore_lift: Array | float, inward: float = 0) -> Array:
    """Bone directions from angles: bearing from ahead (0) to outward, and lifts from hanging (0) to overhead."""
    bones = [
        np.stack([np.sin(lift) * np.sin(way), -np.cos(lift), np.sin(lift) * np.cos(way)], axis=-1)
        for way, lift in ((bearing, upper_lift), (bearing - inward, fore_lift))
    ]
    return np.stack(bones, axis=-2)


def reaching(wrist: Array, pole: Array = _ELBOW_DOWN) -> Array:
    return bend_towards(wrist, UPPER_ARM, FOREARM, pole)


def _lifted(style: Generator, rise: Array, bearing: float, upper: float, fore: float) -> Array:
    """The arm on its way up, with the elbow leading or trailing."""
    lag, inward = style.uniform(1, 1.8), style.uniform(0, 1.2) * max(bearing, 0.4)
    arm = arm_at_angles(bearing, 0.1 + (upper - 0.1) * rise**lag, 0.2 + (fore - 0.2) * rise, inward)
    settled = np.minimum(rise * 5, 1)[:, None, None]
    return settled * arm + (1 - settled) * HANGING


def _set_arms(controls: Controls, side: str, arm: Array) -> Controls:
    controls.arms[:, LIMBS_OF[side]] = (arm - HANGING)[:, None]
    return controls


def wave(style: Generator, side: str = "right", count: int = 3) -> Controls:
    """`count` is full swings, there and back."""
    period = float(np.exp(style.uniform(np.log(0.35), np.log(1.7))))
    up, down = style.uniform(0.25, 1), style.uniform(0.4, 1)
    controls = Controls.still(up + count * period + down)
    times = controls.times
    rise = eased(times, [(0, 0), (up, 1), (up + count * period, 1), (controls.seconds, 0)])
    upper = style.uniform(0.3, 2.8)
    fore = style.uniform(max(upper, 1.7), 3.1)
    arm = _lifted(style, rise, style.uniform(0.1, 1.4), upper, fore)
    phase = np.clip((times - up) / period, 0, count)
    reach = style.uniform(0.15, 0.6) if upper < 1.5 else style.uniform(0.25, 0.8)
    swing = reach * rise**2 * np.cos(2 * np.pi * phase) * style.choice([-1, 1])
    for bone, share in enumerate((style.uniform(0, 0.4 if upper < 1.5 else 0.9), 1)):
        top = arm[np.argmax(rise), bone]
        arm[:, bone] = Rotation.from_rotvec(np.outer(swing * share, unit(np.cross(top, [1, 0, 0.01])))).apply(
            arm[:, bone]
        )
    arm[:, 1, 0] -= rise * style.uniform(0, 0.35)  # many people wave in front of the shoulder, not beside it
    _set_arms(controls, side, arm)
    if side != "both":
        controls.spine[:, 2] = style.uniform(0, 0.1) * upper * rise * (1 if side == "left" else -1)
    elif style.random() < 0.3:  # both arms the same way, like windscreen wipers
        controls.arms[:, 1] = np.where((rise > 0.99)[:, None, None], np.roll(arm, int(period * 15), 0), arm) - HANGING
        controls.arms = smoothed(controls.arms, 0.05)
    return controls


def wave_from_the_wrist(style: Generator, side: str = "right", seconds: float = 2) -> Controls:
    """The hand does the waving, so all that the arm shows is a small, quick rocking."""
    up = style.uniform(0.3, 0.7)
    controls = Controls.still(seconds + 2 * up)
    rise = eased(controls.times, [(0, 0), (up, 1), (up + seconds, 1), (controls.seconds, 0)])
    bearing = style.uniform(0.3, 1.3)
    arm = _lifted(style, rise, bearing, style.uniform(0.4, 1.5), style.uniform(1.9, 2.9))
    arm[:, 1, 0] -= rise * style.uniform(0, 0.9) * bearing
    rocking = style.uniform(0.1, 0.28) * rise**2 * np.sin(2 * np.pi * controls.times * style.uniform(1.8, 3.6))
    arm[:, 1] = Rotation.from_rotvec(rocking[:, None] * arm[:, 0]).apply(unit(arm[:, 1]))
    arm[:, 0] -= np.outer(rocking * style.uniform(-0.7, 0.7), [0.7, -0.7, 0])
    wander = smoothed(style.normal(0, 0.6, arm.shape), 0.4) * rise[:, None, None]
    return _set_arms(controls, side, arm + wander * style.random())


def raise_hand(style: Generator, side: str = "right", count: int = 1) -> Controls:
    up = float(np.exp(style.uniform(np.log(0.18), np.log(2))))
    hold, down = 0.05 + 1.5 * style.random() ** 1.5, max(up * style.uniform(0.9, 2.2) ** (up < 1), 0.35)
    controls = Controls.still(up + hold + down)
    rise = eased(controls.times, [(0, 0), (up, 1), (up + hold, 1), (controls.seconds, 0)])
    upper = style.uniform(0.8, 2.3) if style.random() < 0.4 else style.uniform(2.3, 3)
    arm = _lifted(style, rise, style.uniform(0, 1.5), upper, style.uniform(max(upper, 2.5), 3.4))
    if up < 0.5:  # the knees help to throw the arm up
        controls.pelvis[:, 1] = eased(controls.times, [(0, 0), (up / 2, -style.uniform(0, 0.1)), (1.5 * up, 0)])
    if side != "both":
        controls.spine[:, 2] = style.uniform(0, 0.09) * upper * rise * (1 if side == "left" else -1)
    return Controls.joined([_set_arms(controls, side, arm)] * count)


def clap(style: Generator, count: int = 3) -> Controls:
    period, up = style.uniform(0.25, 0.65), style.uniform(0.35, 0.7)
    controls = Controls.still(2 * up + count * period)
    phase = np.clip((controls.times - up) / period, 0, count)
    gap = style.uniform(0.03, 0.06) + style.uniform(0.07, 0.25) * abs(np.cos(np.pi * phase)) ** 1.3
    wrist = np.tile([0, style.uniform(-0.3, 0.15), style.uniform(0.25, 0.45)], (len(gap), 1))
    wrist[:, 0] = gap - SHOULDER_WIDTH / 2
    rise = eased(controls.times, [(0, 0), (up, 1), (controls.seconds - up, 1), (controls.seconds, 0)])
    return _set_arms(controls, "both", HANGING + rise[:, None, None] * (reaching(wrist) - HANGING))


def punch(style: Generator, side: str = "right", count: int = 1) -> Controls:
    """Straight punches or hooks from a guard. With side "both", the hands take turns."""
    up, out, period = style.uniform(0.35, 0.6), style.uniform(0.13, 0.24), style.uniform(0.6, 1.1)
    controls = Controls.still(2 * up + count * period)
    guard = np.array([style.uniform(-0.1, 0.03), style.uniform(-0.3, 0.05), style.uniform(0.14, 0.26)])
    rise = eased(controls.times, [(0, 0), (up, 1), (controls.seconds - up, 1), (controls.seconds, 0)])
    hands, twist = LIMBS_OF[side], style.uniform(0.1, 0.7)
    straight, hook = (0.62, (0, 0, 0), _ELBOW_DOWN), (0.52, (0.2, 0, 0), np.array([1, -0.1, 0]))
    reach, arc, elbow = hook if style.random() < 0.2 else straight
    for hand in range(2) if style.random() < 0.7 else hands:
        keys: list[tuple[float, object]] = [(0, 0)]
        for number in range(count):
            if hands[number % len(hands)] == hand:
                start = up + number * period + 0.05
                keys += [(start, 0), (start + out, 1), (start + out + 0.03, 1), (start + 2 * out + 0.06, 0)]
        thrust = eased(controls.times, [*keys, (controls.seconds, 0)])
        target = reach * unit(np.array([twist * 0.8 - 0.25, style.uniform(-0.2, 0.25), 1]))
        arm = reaching(guard + np.outer(thrust, target - guard) + np.outer(np.sin(np.pi * thrust), arc), elbow)
        controls.arms[:, hand] = rise[:, None, None] * (arm - HANGING)
        controls.spine[:, 1] += twist * thrust * (1 if hand else -1)
        controls.spine[:, 0] += twist * thrust * style.uniform(0, 0.5)
    return controls


def throw(style: Generator, side: str = "right") -> Controls:
    back, whip, down = style.uniform(0.5, 0.9), style.uniform(0.1, 0.18), style.uniform(0.4, 0.7)
    controls = Controls.still(back + 2 * whip + down)
    cocked = np.array([[1, style.uniform(-0.3, 0.4), style.uniform(-0.6, 0.2)], [-0.1, 1, style.uniform(-0.9, -0.3)]])
    release = np.array([[0.4, style.uniform(0.2, 0.7), 0.8], [0.1, 0.9, 0.6]])
    through = np.array([[-0.1, style.uniform(-0.8, -0.2), 0.8], [-0.4, style.uniform(-0.9, -0.3), 0.7]])
    halfway = np.array([[0.7, -0.7, -0.1], [0.3, 0.3, 0.8]])
    moments = [0, back / 2, back, back + whip, back + 2 * whip, controls.seconds]
    arm = eased(controls.times, list(zip(moments, [HANGING, halfway, cocked, release, through, HANGING], strict=True)))
    twist = style.uniform(0.2, 0.8) * (1 if side == "left" else -1)
    lean = [(0, 0), (back, [-0.1, twist, 0]), (back + 2 * whip, [style.uniform(0.1, 0.5), -twist * 0.6, 0])]
    controls.spine = eased(controls.times, [*lean, (controls.seconds, 0)])
    return _set_arms(controls, side, smoothed(arm, 0.04))


def toss(style: Generator, side: str = "right") -> Controls:
    """A gentle throw from the elbow, or underarm."""
    back, flick, down = style.uniform(0.4, 0.9), style.uniform(0.18, 0.35), style.uniform(0.5, 0.9)
    controls = Controls.still(back + flick + down)
    bearing, upper = style.uniform(0, 0.6), style.uniform(0.4, 1.4)
    cocked = arm_at_angles(bearing + 0.3, upper, style.uniform(2.5, 3.5), bearing)
    release = arm_at_angles(bearing / 2, upper * style.uniform(0.8, 1.2), style.uniform(0.9, 1.5))
    if style.random() < 0.25:
        cocked, release = arm_at_angles(-0.2, -upper / 2 - 0.2, -upper / 2), arm_at_angles(0.1, 1.2, 1.4 + upper / 2)
    keys = [(0, HANGING), (back, cocked), (back + flick, release), (controls.seconds, HANGING)]
    controls.spine[:, 0] = eased(controls.times, [(back, 0), (back + flick, upper / 8), (controls.seconds, 0)])
    return _set_arms(controls, side, eased(controls.times, keys))


def hammer(style: Generator, side: str = "right", count: int = 4) -> Controls:
    period, up = style.uniform(0.35, 0.8), style.uniform(0.3, 0.6)
    controls, rise = there_and_back(up, count * period, up)
    lifted = np.sin(np.pi * (np.clip((controls.times - up) / period, 0, count) % 1) ** 1.5) ** 2
    upper = style.uniform(0.3, 0.9) + lifted * style.uniform(0.1, 0.8)
    arm = arm_at_angles(style.uniform(0, 0.3), upper, style.uniform(1.2, 1.7) + lifted * style.uniform(0.8, 1.6), 0.2)
    return _set_arms(controls, side, HANGING + rise[:, None, None] * (arm - HANGING))


def push_and_pull(style: Generator, side: str, stations: list[tuple[float, str]]) -> Controls:
    """The hands go through (second, place) stations: "down", "in" at the chest, or "out" at arm's length."""
    height = style.uniform(-0.25, 0.1)
    controls = Controls.still(stations[-1][0])
    near = np.array([style.uniform(-0.03, 0.1), height - style.uniform(0, 0.2), style.uniform(0.08, 0.22)])
    places = {"down": HANGING, "in": reaching(near), "out": reaching(np.array([-0.03, height, 0.6]))}
    lean = style.uniform(0, 0.2)
    controls.spine[:, 0] = eased(controls.times, [(time, lean * (place == "out")) for time, place in stations])
    return _set_arms(controls, side, eased(controls.times, [(time, places[place]) for time, place in stations]))


def hold_arms(style: Generator, seconds: float = 4) -> Controls:
    """Arms kept in one pose throughout: on the hips, behind the back, out in front, a T."""
    controls = Controls.still(seconds)
    lift = style.uniform(0, 1.7)
    poses = [
        arm_at_angles(style.uniform(0, 1.6), lift, lift + style.uniform(0, 0.6)),
        arm_at_angles(style.uniform(0, 0.3), 1.2 + lift / 4, 1.3 + lift / 4),
        reaching(np.array([0, -0.45, 0.03]) + style.normal(0, 0.04, 3), np.array([1, 0, -0.4])),
        reaching(np.array([-0.13, -0.48, -0.17]) + style.normal(0, 0.03, 3), np.array([1, 0, -0.6])),
        reaching(np.array([-0.16, -0.5, 0.17]) + style.normal(0, 0.03, 3)),
        reaching(np.array([-0.16, style.uniform(-0.45, -0.35), 0.2]) + style.normal(0, 0.03, 3)),
        arm_at_angles(style.uniform(0.3, 1.5), style.uniform(0.1, 0.6), style.uniform(0.6, 2.6), style.uniform(0, 1.5)),
    ]
    controls.arms[:] = poses[style.integers(len(poses))] - HANGING
    is_aiming = (controls.arms[0, 0] + HANGING)[:, 2].min() > 0.7  # as one such arm alone would be
    if style.random() < 0.3 and not is_aiming:
        controls.arms[:, style.integers(2)] = 0
    return controls
