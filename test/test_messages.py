"""Message contents and their bytes, without a running ROS."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation
from simulated_world import SimulatedStages, orbit, thing

from tp2m_ros.categories import shipped_categories
from tp2m_ros.geometry.camera import Camera
from tp2m_ros.geometry.transforms import TransformBuffer
from tp2m_ros.io import messages
from tp2m_ros.io.messages_cdr import serialize, typestore
from tp2m_ros.io.messages_markers import DELETE
from tp2m_ros.io.messages_outputs import OUTPUT_TYPES, OutputEncoder
from tp2m_ros.perception.objects import Detection
from tp2m_ros.perception.track import Tracker

HEADER = messages.header(1_700_000_000_123_456_789, "optical")
MARKERS = "visualization_msgs/msg/MarkerArray"


@pytest.fixture(scope="module")
def tracks():
    stages = SimulatedStages([thing("chair", 0, -0.7, yaw=1), thing("table", 0, 0.9)])
    return Tracker(stages).update(stages.frame(orbit(0)), 0.0)


def round_trip(typename, content):
    return typestore().deserialize_cdr(serialize(typename, content), typename)


def decoded(encoder, tracks, **options):
    encoded = encoder.encode(HEADER, tracks, **options)
    return {topic: typestore().deserialize_cdr(data, OUTPUT_TYPES[topic]) for topic, data in encoded}


def xyz(points):
    return [[each.x, each.y, each.z] for each in points]


@pytest.mark.parametrize("padding", range(8))
def test_packed_points_equal_points_written_one_by_one(padding):
    arrays = [np.random.default_rng(count).normal(size=(count, 3)) for count in (1, 0, 257)]
    content = {"markers": [{"ns": "n" * padding, "points": points, "text": "t" * padding} for points in arrays]}
    slow = round_trip(MARKERS, {"markers": [{**each, "points": []} for each in content["markers"]]})
    for marker, points in zip(slow.markers, arrays, strict=True):
        marker.points = [typestore().types["geometry_msgs/msg/Point"](*point) for point in points]
    assert serialize(MARKERS, content) == typestore().serialize_cdr(slow, MARKERS)


def test_a_misspelt_field_is_an_error():
    with pytest.raises(TypeError, match="frame"):
        serialize("std_msgs/msg/Header", {"frame": "map"})


def test_every_output_describes_the_same_objects(tracks):
    out, buffer = decoded(OutputEncoder("front/"), tracks), TransformBuffer()
    assert messages.add_transforms(buffer, out["/tf"].transforms, static=True) is None
    assert messages.stamp_ns(out["~/objects"].header.stamp) == 1_700_000_000_123_456_789
    assert len(tracks) == 2
    lines = out["~/wireframes"].markers[::2]
    for track, detection, pose, line, mesh in zip(
        tracks, out["~/objects"].detections, out["~/poses"].poses, lines, out["~/meshes"].markers, strict=True
    ):
        truth, q = track.object, pose.orientation
        assert detection.id == line.ns == mesh.header.frame_id == f"front/{track.name}"
        assert detection.results[0].pose.pose == detection.bbox.center == line.pose == pose
        rotation = Rotation.from_quat([q.x, q.y, q.z, q.w]).as_matrix()
        np.testing.assert_allclose(rotation, truth.camera_from_object[:3, :3], atol=1e-6)
        np.testing.assert_allclose(buffer.lookup("optical", detection.id, 0), truth.camera_from_object, atol=1e-6)
        np.testing.assert_allclose(detection.results[0].pose.covariance.reshape(6, 6), truth.covariance)
        np.testing.assert_allclose(xyz([detection.bbox.size])[0], truth.size)
        np.testing.assert_allclose(xyz(line.points), truth.wireframe.points[truth.wireframe.edges].reshape(-1, 3))
        np.testing.assert_allclose(xyz(mesh.points), truth.mesh.vertices[truth.mesh.faces].reshape(-1, 3))


def test_meshes_are_sent_on_change_and_deleted_once(tracks):
    encoder, (first, second) = OutputEncoder(), tracks

    def sent(tracks, **options):
        array = decoded(encoder, tracks, **options).get("~/meshes")
        return [(each.ns, each.action == DELETE) for each in array.markers] if array else []

    assert sent(tracks) == [(first.name, False), (second.name, False)]
    assert sent(tracks) == []
    assert len(sent(tracks, resend_meshes=True)) == 2
    assert sent([first, replace(second, mesh_version=99)]) == [(second.name, False)]
    assert sent([first], topics=["~/objects"]) == []
    assert sent([first]) == [(second.name, True)]
    assert sent([first]) == []


def test_ros_reads_the_bytes_as_they_were_meant(tracks):
    serialization = pytest.importorskip("rclpy.serialization")
    from tp2m_ros.nodes.outputs import message_class

    for topic, data in OutputEncoder().encode(HEADER, tracks):
        typename = OUTPUT_TYPES[topic]
        again = serialization.serialize_message(serialization.deserialize_message(data, message_class(typename)))
        assert typestore().serialize_cdr(typestore().deserialize_cdr(again, typename), typename) == data


def test_detections_come_back_with_their_labels_mapped():
    box = (10.0, 20.0, 110.0, 70.0)
    sent = [Detection(label, box, 0.75) for label in ("Couch", "7", None, "thing", "person")]
    message = round_trip("vision_msgs/msg/Detection2DArray", messages.detection2d_array(HEADER, sent))
    categories = messages.label_categories(shipped_categories().values(), {"7": "car", "thing": None})
    expected = [Detection(category, box, 0.75) for category in ("sofa", "car", None, None)]
    assert messages.read_detections(message, categories) == (expected, {"person"})


@pytest.mark.parametrize(
    ("model", "distortion"),
    [("plumb_bob", ()), ("plumb_bob", (-0.1, 0.02, 0.001, 0.002, 0.0)), ("equidistant", (0.01, 0.002, 0.0, 0.0))],
)
def test_camera_info_gives_the_camera_back(model, distortion):
    camera = Camera.from_matrix([500, 0, 321, 0, 510, 239, 0, 0, 1], 640, 480, distortion, model)
    message = round_trip("sensor_msgs/msg/CameraInfo", messages.camera_info(HEADER, camera))
    assert Camera.from_camera_info(message) == camera
