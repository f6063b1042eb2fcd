"""Cars: a body, a cabin on it, and the lamps, grille and glass that tell front from back."""

import numpy as np

from tp2m_ros.arrays import Array
from tp2m_ros.synthetic.builder import Builder
from tp2m_ros.synthetic.generators.car.cabin import add_cabin, add_cockpit, glass_top
from tp2m_ros.synthetic.generators.car.design import Car, random_design
from tp2m_ros.synthetic.generators.car.ends import add_back, add_front
from tp2m_ros.synthetic.generators.car.sides import add_sides, add_wheels
from tp2m_ros.synthetic.generators.parts.axes import left_and_right
from tp2m_ros.synthetic.generators.parts.coachwork import Decorator, Face
from tp2m_ros.synthetic.generators.parts.vehicle_materials import PLASTIC
from tp2m_ros.synthetic.shape import Shape


def _pillars(rng: np.random.Generator, car: Car) -> Array:
    """The x of each pillar between two side windows, from the front."""
    first = car.cabin.front_x[0] - car.cabin.corner_depths[0] - rng.uniform(1.1, 1.3)
    last = car.cabin.back_x[-2] + car.cabin.corner_depths[1]
    pillars = np.linspace(first, last, car.style.windows)[:-1]
    return np.asarray(pillars if first > last + 0.3 else [last + 0.1])


def generate(rng: np.random.Generator) -> Shape:
    car, builder = random_design(rng), Builder()
    pillars = _pillars(rng, car)
    car.body.add_to(builder, car.paint)
    if car.style.open_top:
        add_cockpit(rng, builder, car)
    else:
        add_cabin(rng, builder, car, pillars)
    if car.style.load_bed and rng.random() < 0.6:
        Decorator(builder, car.body, Face.TOP).patch(car.body.well[:2], 0, 0.88, PLASTIC)
    lamp = add_front(rng, builder, car)
    add_back(rng, builder, car)
    (front_axle, _, arch), (back_axle, _, _) = car.body.arches
    door_edges = [front_axle - arch - 0.1, pillars[0]]
    if pillars[0] - back_axle > 0.8 and not car.style.open_top and not car.style.load_bed:
        door_edges.append(max(pillars[0] - 1, back_axle))
    add_sides(rng, builder, car, np.array(door_edges))
    front_wheel, back_wheel = add_wheels(rng, builder, car)

    top = glass_top(car)
    # With the hood down, the rear window's corners lie where it is folded.
    rear_window = car.cabin.locate(Face.BACK, 0.72, 0.15 if car.style.open_top else top)
    keypoints = [
        left_and_right(car.cabin.locate(Face.FRONT, 0.85, top)),
        left_and_right(rear_window)[::-1],
        left_and_right(lamp),
        left_and_right(car.body.locate(Face.BACK, 0.72, 0.97))[::-1],
        left_and_right(front_wheel),
        left_and_right(back_wheel)[::-1],
    ]
    return Shape("car", builder.solid(), np.vstack(keypoints))
