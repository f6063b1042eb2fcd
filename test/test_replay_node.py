"""`replay_node` on real DDS, and the whole way from the demo photo to a pose, wireframe and mesh."""

import numpy as np
import pytest
import recordings
from scipy.spatial.transform import Rotation

pytest.importorskip("rclpy")

from ros_rig import STAND_IN, executable, seconds
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, Image
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection3DArray
from visualization_msgs.msg import Marker, MarkerArray

from tp2m_ros.geometry.camera import Camera
from tp2m_ros.io.images import rgb_from_message
from tp2m_ros.io.messages import stamp_ns

pytestmark = pytest.mark.ros

REPLAY = executable("replay")
MOTORBIKE_BOX = np.array([[92, 15], [686, 452]])  # up to the tip of the far mirror
"""Top left and bottom right in the demo photo, model-labelled."""


def xyz(points):
    return np.array([[each.x, each.y, each.z] for each in points])


@pytest.fixture
def bag(tmp_path):
    records = [recordings.tf_record(0, "odom", "front", recordings.WORLD_FROM_CAMERA, topic="/tf_static")]
    for index in range(8):
        records += [recordings.image_record(index), recordings.info_record(index), recordings.depth_record(index, 2500)]
        records += [recordings.tf_record(index, "map", "odom", np.eye(4)), recordings.detections_record(index, "chair")]
    recordings.write_ros2_bag(tmp_path / "bag", records)
    return tmp_path / "bag"


def test_a_bag_played_once_arrives_whole(rig, bag):
    node = rig.start(REPLAY, source=bag, loop=False)
    clock, infos = rig.listen("/clock", Clock), rig.listen("/camera_info", CameraInfo)
    images = rig.listen("/image", Image)
    rig.until(lambda: node.popen.poll() is not None)
    rig.spin(0.5)
    assert node.wait() == 0
    stamps = [recordings.stamp_ns(index) for index in range(8)]
    assert [stamp_ns(each.header.stamp) for each in images] == [stamp_ns(each.clock) for each in clock] == stamps
    np.testing.assert_array_equal(rgb_from_message(images[3]), recordings.square_image(303))
    assert Camera.from_camera_info(infos[0]) == recordings.CAMERA


def test_perception_follows_a_bag_that_loops(rig, bag):
    rig.start(STAND_IN, use_sim_time=True, fixed_frame="map", use_detections=True, settle_s=0)
    rig.start(REPLAY, source=bag, depth_topic="/front/depth", detections_topic="/boxes")
    objects = rig.listen("/perception_node/objects", Detection3DArray)
    rig.until(lambda: (np.diff([seconds(each) for each in objects if each.detections]) < 0).sum() >= 3)
    assert {each.id for array in objects for each in array.detections} == {"chair_0"}
    rig.until(lambda: not {"tf", "depth", "waiting"} & set(rig.status()) and "chair_0 scale source" in rig.status())


@pytest.mark.parametrize(("name", "cause"), [("missing.jpg", "No such file"), ("empty.jpg", "Set calibration_file")])
def test_a_source_that_cannot_be_played_is_one_clear_error(rig, tmp_path, name, cause):
    (tmp_path / "empty.jpg").touch()
    node = rig.start(REPLAY, source=tmp_path / name)
    assert node.wait() == 1
    assert cause in node.log and "Traceback" not in node.log


@pytest.mark.parametrize("separate_detector", [False, True])
def test_the_demo_photo_gives_the_motorbike(rig, separate_detector):
    images, infos = rig.listen("/image", Image), rig.listen("/camera_info", CameraInfo)
    objects, transforms = rig.listen("/perception_node/objects", Detection3DArray), rig.listen("/tf", TFMessage)
    wireframes = rig.listen("/perception_node/wireframes", MarkerArray)
    meshes, overlays = rig.listen("/perception_node/meshes", MarkerArray), rig.listen("/perception_node/overlay", Image)
    nodes = [rig.start(executable("perception"), use_detections=separate_detector), rig.start(REPLAY, rate_hz=1)]
    if separate_detector:
        nodes.append(rig.start(executable("detector")))

    def motorbike_markers(arrays, kind):
        markers = [each for array in arrays for each in array.markers]
        return [each for each in markers if (each.ns, each.type, each.action) == ("motorbike_0", kind, Marker.ADD)]

    def stamped(headed):
        return rig.until(lambda: [each for each in headed() if each.header.stamp == mesh.header.stamp])[0]

    # The first start builds the engines.
    mesh = rig.until(lambda: motorbike_markers(meshes, Marker.TRIANGLE_LIST), patience_s=1200)[0]
    photo, result, overlay = stamped(lambda: images), stamped(lambda: objects), stamped(lambda: overlays)
    wireframe = stamped(lambda: motorbike_markers(wireframes, Marker.LINE_LIST))
    link = stamped(lambda: [it for each in transforms for it in each.transforms if it.child_frame_id == "motorbike_0"])
    (motorbike,) = [each for each in result.detections if each.id == "motorbike_0"]
    pose, size = motorbike.results[0].pose.pose, xyz([motorbike.bbox.size])[0]
    assert result.header == link.header == wireframe.header == overlay.header == photo.header
    assert (motorbike.results[0].hypothesis.class_id, mesh.header.frame_id) == ("motorbike", "motorbike_0")
    assert (wireframe.pose, link.transform.rotation) == (pose, pose.orientation)
    np.testing.assert_array_equal(xyz([link.transform.translation]), xyz([pose.position]))
    assert np.linalg.eigvalsh(motorbike.results[0].pose.covariance.reshape(6, 6)).min() > 0

    q = pose.orientation
    rotation, camera = Rotation.from_quat([q.x, q.y, q.z, q.w]), Camera.from_camera_info(infos[0])
    assert rotation.apply([1, 0, 0])[0] > 0.5, "it faces right"
    assert rotation.apply([0, 0, 1])[1] < -0.8, "it stands upright"
    slack = 0.1 * np.ptp(MOTORBIKE_BOX, axis=0).max()
    on_mesh, on_wireframe = (
        camera.project(rotation.apply(xyz(each.points)) + xyz([pose.position])) for each in (mesh, wireframe)
    )
    np.testing.assert_allclose([on_mesh.min(axis=0), on_mesh.max(axis=0)], MOTORBIKE_BOX, atol=slack)
    assert (on_wireframe > MOTORBIKE_BOX[0] - slack).all() and (on_wireframe < MOTORBIKE_BOX[1] + slack).all()
    np.testing.assert_allclose(np.ptp(xyz(mesh.points), axis=0), size, rtol=0.1)
    assert (np.abs(xyz(wireframe.points)) <= 1.1 * size / 2).all()

    def painted_share(image):
        return (rgb_from_message(image) != rgb_from_message(photo)).any(axis=2).mean()

    # A mesh that is finished between two frames brings a second overlay of the same image.
    stamped(lambda: [each for each in overlays if each.header == photo.header and painted_share(each) > 0.1])

    assert [each.interrupt() for each in nodes] == [0] * len(nodes)
    assert not any("Traceback" in each.log for each in nodes)
