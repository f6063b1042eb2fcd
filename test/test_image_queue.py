from types import SimpleNamespace

import pytest

from tp2m_ros.nodes.image_queue import MAX_BYTES, MAX_IMAGES, ImageQueue


def filled(count, hold_s, size=1):
    queue = ImageQueue()
    for number in range(count):
        queue.put(SimpleNamespace(number=number, data=range(size)), hold_s)
    return queue


def held(queue):
    numbers = []
    queue.take(lambda image, _: numbers.append(image.number))
    return numbers[::-1]


def test_the_newest_ready_image_is_taken_and_the_older_are_dropped():
    queue = filled(6, hold_s=1000)
    assert queue.take(lambda image, _: image.number if image.number in (1, 3) else None) == 3
    assert held(queue) == [4, 5]


def test_an_older_image_goes_first_if_an_earlier_rule_wants_it():
    queue = filled(6, hold_s=1000)
    assert queue.take(lambda image, _: "wanted" if image.number == 2 else None, lambda image, _: "any") == "wanted"
    assert held(queue) == [3, 4, 5]


@pytest.mark.parametrize(
    ("hold_s", "size", "kept"), [(0, 1, 1), (1000, 1, MAX_IMAGES), (1000, MAX_BYTES // 4, 4), (1000, 2 * MAX_BYTES, 1)]
)
def test_it_stays_bounded(hold_s, size, kept):
    assert held(filled(1000, hold_s, size)) == list(range(1000 - kept, 1000))
