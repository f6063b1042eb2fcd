from dataclasses import replace

from simulated_world import BLANK, CAMERA, orbit, thing, true_match

from tp2m_ros.categories import shipped_categories
from tp2m_ros.perception.boxes import iou
from tp2m_ros.perception.duplicates import distinct
from tp2m_ros.perception.objects import Frame
from tp2m_ros.perception.place import place

CHAIR = thing("chair", 0, 0, size=(0.5, 0.5, 0.9))


def seen(subject, score=0.9, occluders=()):
    match = replace(true_match(subject, orbit(0), occluders), score=score)
    return place(match, shipped_categories()[subject.category], Frame(BLANK, CAMERA), None)


def kept(*objects):
    return [(obj.category, obj.score) for obj in distinct(objects)]


def test_one_thing_under_two_classes_is_kept_once_as_the_surer():
    sofa = thing("sofa", 0, 0.05, size=(0.5, 0.6, 0.9))
    assert kept(seen(sofa, 0.7), seen(CHAIR)) == [("chair", 0.9)]
    assert kept(seen(sofa, 0.95), seen(CHAIR)) == [("sofa", 0.95)]


def test_a_chair_under_a_table_stays_although_their_boxes_nearly_coincide():
    table = thing("table", 0.3, 0, size=(0.5, 0.55, 0.7))
    objects = seen(CHAIR, occluders=[table]), seen(table)
    assert iou(*(obj.detection.box_xyxy for obj in objects)) > 0.5
    assert len(kept(*objects)) == 2


def test_a_bottle_on_a_table_stays_even_if_the_tables_mask_takes_it_in():
    table = thing("table", 0, 0, size=(0.8, 1.2, 0.7))
    assert len(kept(seen(table), seen(thing("bottle", 0.3, 0, base_z=0.5)))) == 2


def test_of_one_class_a_second_box_on_one_object_goes_and_a_neighbour_stays():
    assert kept(seen(CHAIR, 0.8), seen(CHAIR)) == [("chair", 0.9)]
    assert len(kept(seen(CHAIR), seen(thing("chair", -0.8, 0, size=(0.5, 0.5, 0.9))))) == 2
