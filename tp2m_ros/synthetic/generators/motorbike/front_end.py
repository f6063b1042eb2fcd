"""What turns with a motorbike's front wheel."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.motorbike.design import FORK_HALF_WIDTH_M, Motorbike
from tp2m_ros.synthetic.generators.motorbike.fittings import add_indicators, add_mirror, add_round_lamp, add_screen
from tp2m_ros.synthetic.generators.motorbike.styles import Build
from tp2m_ros.synthetic.generators.parts.axes import X
from tp2m_ros.synthetic.generators.parts.chance import one_of
from tp2m_ros.synthetic.generators.parts.palette import CHROME
from tp2m_ros.synthetic.generators.parts.pods import add_case, add_pod
from tp2m_ros.synthetic.generators.parts.vehicle_materials import ALLOY, HEADLAMP, PLASTIC
from tp2m_ros.synthetic.generators.parts.wheels import add_mudguard


def add_fork(rng: np.random.Generator, front_end: Builder, bike: Motorbike) -> None:
    steering, radius = bike.steering, bike.style.wheel_radii[0]
    is_hidden = bike.style.build is Build.STEP_THROUGH
    tip = steering.axle + np.array([0, FORK_HALF_WIDTH_M, 0])
    top = steering.at_height(2 * radius + 0.08 if is_hidden else bike.style.head_z, 0.04, FORK_HALF_WIDTH_M)
    with front_end.mirrored():
        front_end.tube([tip, top], 0.021, CHROME, sides=6)
        sleeve = one_of(rng, ((-0.04, 0.42), (-0.04, 0.42), (0.4, 1)))
        front_end.tube(tip + np.outer(sleeve, top - tip), 0.03, one_of(rng, (bike.metal, ALLOY, PLASTIC)), sides=6)
    for share in (0.75, 1):
        front_end.box((tip + share * (top - tip)) * (1, 0, 1), (0.08, 0.25, 0.03), bike.metal)
    if bike.style.build is Build.TRAIL:
        beak = [
            (-0.25, -0.14, -0.11, 0.05),
            (-0.1, -0.03, 0.02, 0.07),
            (0.2, 0.01, 0.06, 0.075),
            (0.48, -0.01, 0.01, 0.04),
        ]
        add_pod(front_end, beak, bike.paint, steering.at_height(2 * radius + 0.12, 0.04))
    elif bike.style.build is Build.MODERN:
        add_mudguard(front_end, steering.axle, radius + 0.03, 0.15, (rng.uniform(45, 65), 145), bike.paint)
    else:
        arc = (rng.uniform(35, 65), rng.uniform(150, 195))
        add_mudguard(
            front_end,
            steering.axle,
            radius + 0.04,
            rng.uniform(0.13, 0.2),
            arc,
            one_of(rng, (bike.paint, bike.paint, bike.metal)),
        )


def add_handlebar(rng: np.random.Generator, front_end: Builder, bike: Motorbike) -> Array:
    """Returns the middle of the grip at +y."""
    reach = np.multiply(bike.style.grip, rng.uniform((0.7, 0.93, 0.7), (1.3, 1.07, 1.4)))
    grip, outward = bike.head + reach, np.array([-0.02, 0.06, 0])
    bar = [bike.head, bike.head + reach * (0, 0.27, 0.15), bike.head + reach * (0.5, 0.55, 0.95), grip]
    with front_end.mirrored():
        front_end.tube(bar, 0.014, bike.metal, sides=6)
        front_end.tube([grip - outward, grip + outward], 0.02, PLASTIC, sides=6)
        front_end.box(grip - 1.5 * outward + (0.02, 0, 0.015), (0.07, 0.05, 0.055), PLASTIC)
        front_end.tube([grip - outward + 0.05 * X, grip + outward + 0.08 * X], 0.008, ALLOY, sides=4)
        is_bare = bike.style.is_racer or (bike.has_fairing and bike.style.build is Build.MODERN)
        if not is_bare and rng.random() < 0.9:
            add_mirror(front_end, grip - 1.5 * outward, (0, 0.1, rng.uniform(0.13, 0.22)), bike.metal)
    return np.asarray(grip)


def add_bare_front(rng: np.random.Generator, front_end: Builder, bike: Motorbike) -> Array:
    """A lamp and clocks on the fork. Returns the middle of the lamp."""
    lens = bike.steering.at_height(bike.style.head_z - 0.09, ahead=0.2)
    if bike.style.build is Build.TRAIL or (bike.style.build is Build.MODERN and rng.random() < 0.5):
        mask = [(-0.15, -0.12, 0.17, 0.12), (-0.06, -0.12, 0.1, 0.115), (-0.01, -0.1, 0.03, 0.08)]
        add_pod(front_end, mask, one_of(rng, (bike.paint, bike.accent)), lens, squareness=4)
        add_case(front_end, lens - (0.015, 0, 0.03), (0.04, 0.13, 0.09), HEADLAMP)
    else:
        add_round_lamp(front_end, lens, rng.uniform(0.08, 0.105), bike.metal)
        with front_end.mirrored():
            front_end.tube(bike.head + np.array([(0.11, 0.055, 0), (0.08, 0.055, 0.07)]), 0.045, bike.metal)
            if bike.style.wheelbase > 1.55 and rng.random() < 0.35:
                add_round_lamp(front_end, lens + np.array([-0.02, 0.17, -0.06]), 0.055, CHROME)
    if not bike.style.is_racer:
        add_indicators(front_end, lens + np.array([-0.1, 0.19, -0.04]))
    if rng.random() < bike.style.screen:
        add_screen(rng, front_end, lens + np.array([-0.04, 0, 0.09]), rng.uniform(0.35, 0.5), lean=0.45)
    return lens


def add_headset(rng: np.random.Generator, front_end: Builder, bike: Motorbike) -> Array:
    """The cover of a scooter's handlebar. Returns the middle of its lamp."""
    centre = bike.head + np.array([0.01, 0, 0.03])
    add_case(front_end, centre, (0.18, rng.uniform(0.28, 0.42), 0.12), bike.paint, squareness=2)
    lens = centre + 0.12 * X
    add_round_lamp(front_end, lens, 0.07, bike.paint)
    if rng.random() < bike.style.screen:
        add_screen(rng, front_end, centre + np.array([0.1, 0, 0.06]), rng.uniform(0.25, 0.5), lean=0.3)
    return lens
