"""The node's manners and faults on real DDS, with a stand-in for the networks."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import Mock

import cv2
import numpy as np
import pytest
import trimesh

pytest.importorskip("rclpy")

import rclpy
from geometry_msgs.msg import PoseArray
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState, GetState
from rcl_interfaces.srv import DescribeParameters, ListParameters
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from ros_rig import FRAME_ID, STAND_IN, FakeCamera, camera_info, executable, header, image, seconds
from sensor_msgs.msg import CameraInfo, CompressedImage, Image
from simulated_world import CAMERA, depth_image, orbit, thing, true_box
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage
from vision_msgs.msg import Detection2DArray, Detection3DArray
from visualization_msgs.msg import Marker, MarkerArray

from tp2m_ros.config import NODE_SETTINGS
from tp2m_ros.io import messages
from tp2m_ros.io.messages_cdr import serialize
from tp2m_ros.networks.model import Model
from tp2m_ros.nodes.detector import DetectorNode
from tp2m_ros.paths import FAST_DDS_PROFILE, FAST_DDS_PROFILE_VARIABLE, SHIPPED_MODEL
from tp2m_ros.perception.objects import Detection

pytestmark = pytest.mark.ros

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "nodes.md").read_text()
CHAIR = thing("chair", 0, 0)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def listen_for_objects(rig, node="/perception_node"):
    return rig.listen(f"{node}/objects", Detection3DArray)


def next_chair(rig, objects, camera):
    """A result with the chair, for an image that is yet to be sent."""
    objects.clear()
    sent_s = camera.stamp_s
    fresh = lambda: [each for each in objects if each.detections and sent_s < seconds(each) <= camera.stamp_s]  # noqa: E731
    return rig.until(fresh, camera)[0]


def reported(rig, key, text, meanwhile=lambda: None):
    rig.until(lambda: text in rig.status().get(key, ""), meanwhile)


def markers(arrays, action):
    return [each for array in arrays for each in array.markers if each.action == action]


def jpeg(stamp_s, length=None):
    data = cv2.imencode(".jpg", np.full((CAMERA.height, CAMERA.width, 3), 128, np.uint8))[1].tobytes()
    return CompressedImage(header=header(stamp_s), format="jpeg", data=data[:length])


def changed_image(stamp_s, **fields):
    message = image(stamp_s)
    for name, value in fields.items():
        setattr(message, name, value)
    return message


def test_it_lives_through_bad_input_and_recovers(rig):
    node, objects, camera = rig.start(STAND_IN, silence_s=0.5), listen_for_objects(rig), FakeCamera(rig)
    next_chair(rig, objects, camera)

    for cause, make_image in {
        "but has 100": partial(changed_image, data=bytes(100)),
        "but has 0": partial(changed_image, data=b""),
        "holds no pixels": partial(changed_image, width=0, height=0),
        "over the limit": partial(changed_image, width=100_000, height=100_000),
        "encoding": partial(changed_image, encoding="\x1b[2J\n%s"),
        "calibration is for 640 x 480": partial(image, camera=CAMERA.resized(320, 240)),
    }.items():
        camera.make_image = make_image
        reported(rig, "frame", cause, camera)
        camera.make_image = image
        next_chair(rig, objects, camera)

    for cause, value in {"finite": np.nan, "not calibrated": 0.0}.items():
        camera.info.k = np.full(9, value)
        reported(rig, "calibration", cause, camera)
        objects.clear()
        received = int(rig.status()["images received"])
        rig.until(lambda: int(rig.status()["images received"]) > received + 3, camera)  # noqa: B023
        assert not objects
        camera.info = camera_info()
        next_chair(rig, objects, camera)

    larger = CAMERA.resized(800, 600)
    camera.info, camera.make_image = camera_info(larger), partial(image, camera=larger)
    next_chair(rig, objects, camera)

    camera.stamp_s = 5.0
    assert seconds(next_chair(rig, objects, camera)) < 100

    camera.close()
    reported(rig, "images", "Nothing publishes it")
    camera = FakeCamera(rig, qos_profile_sensor_data, CompressedImage)
    camera.make_image = partial(jpeg, length=200)
    reported(rig, "frame", "damaged", camera)
    camera.make_image = jpeg
    next_chair(rig, objects, camera)
    rig.until(lambda: rig.received["/diagnostics"][-1].status[0].message == "Running.", camera)

    assert node.interrupt() == 0
    assert "Traceback" not in node.log
    assert "\x1b[2J" not in node.log
    assert node.log.count("but has") == 1


def test_outputs_agree_and_meshes_are_made_and_sent_only_on_need(rig):
    node, objects, camera = rig.start(STAND_IN), listen_for_objects(rig), FakeCamera(rig)
    poses, transforms = rig.listen("/perception_node/poses", PoseArray), rig.listen("/tf", TFMessage)
    wireframes = rig.listen("/perception_node/wireframes", MarkerArray)
    rig.until(lambda: poses and transforms and wireframes, camera)
    result = next_chair(rig, objects, camera)
    (chair,) = result.detections
    pose = chair.results[0].pose.pose
    truth = np.linalg.solve(orbit(0), CHAIR.world_from_object)
    assert (chair.id, result.header.frame_id) == ("chair_0", FRAME_ID)
    np.testing.assert_allclose([pose.position.x, pose.position.y, pose.position.z], truth[:3, 3], atol=0.02)
    assert rig.until(lambda: [each for each in poses if each.header == result.header])[0].poses == [pose]
    (link,) = rig.until(lambda: [each for each in transforms if each.transforms[0].header == result.header])[
        0
    ].transforms
    assert (link.child_frame_id, link.transform.rotation) == ("chair_0", pose.orientation)
    reported(rig, "chair_0 scale source", "prior", camera)
    assert "made a mesh" not in node.log

    # The camera is paused from here on.
    meshes = rig.listen("/perception_node/meshes", MarkerArray)
    assert rig.until(lambda: markers(meshes, Marker.ADD))[0].header.frame_id == "chair_0"
    late = []
    rig.node.create_subscription(MarkerArray, "/perception_node/meshes", late.append, 10)
    rig.until(lambda: markers(late, Marker.ADD))

    objects.clear()
    meshes.clear()
    rig.until(lambda: len(objects) > 20, camera)
    assert len(meshes) < 4
    assert node.log.count("made a mesh") == 1

    camera.make_image = partial(image, shade=0)
    rig.until(lambda: markers(meshes, Marker.DELETE) and markers(wireframes, Marker.DELETE), camera)
    rig.until(lambda: not objects[-1].detections, camera)


def test_camera_info_may_come_late_and_only_once(rig):
    rig.start(STAND_IN, silence_s=0.5)
    objects, camera = listen_for_objects(rig), FakeCamera(rig)
    rig.node.destroy_publisher(camera.infos)
    camera.info = None
    reported(rig, "waiting", "No CameraInfo on /camera_info", camera)
    rig.node.create_publisher(CameraInfo, "/camera_info", LATCHED).publish(camera_info())
    next_chair(rig, objects, camera)


def test_a_forced_qos_that_does_not_fit_is_named(rig):
    rig.start(STAND_IN, reliability="reliable")
    reported(rig, "image connection", "QoS mismatch", FakeCamera(rig, qos_profile_sensor_data))


def test_own_detections_meet_their_image_by_stamp(rig):
    node = rig.start(STAND_IN, use_detections=True, label_map="['56=chair']", silence_s=0.5)
    objects, camera = listen_for_objects(rig), FakeCamera(rig)
    publisher = rig.node.create_publisher(Detection2DArray, "/detections", 10)

    def send(labels, delay_s=0.3):
        camera()
        boxes = [Detection(label, true_box(CHAIR, orbit(0)), 0.9) for label in labels]
        content = messages.detection2d_array(messages.header(round((camera.stamp_s - delay_s) * 1e9), FRAME_ID), boxes)
        publisher.publish(serialize("vision_msgs/msg/Detection2DArray", content))

    reported(rig, "waiting", "No detections on /detections", partial(send, ["56"], delay_s=0.05))
    assert not any(each.detections for each in objects)
    reported(rig, "labels", "../../etc", partial(send, ["../../etc/passwd\n[FATAL] $(true) %n" + "x" * 10_000]))
    assert not any(each.detections for each in rig.until(lambda: objects, partial(send, [])))
    assert "\n[FATAL]" not in node.log

    found = rig.until(lambda: [each for each in objects if each.detections], partial(send, ["56", "person"]))[0]
    assert found.detections[0].id == "chair_0"
    assert seconds(found) <= camera.stamp_s - 0.29
    reported(rig, "objects", "200 detections", partial(send, ["chair"] * 200))
    reported(rig, "frame", "the limit is 4096", partial(send, ["chair"] * 4097, delay_s=0))
    objects.clear()
    rig.until(lambda: any(each.detections for each in objects), partial(send, ["Chair"]))


def test_tracks_give_the_boxes_for_images_that_get_no_detections(rig):
    rig.start(STAND_IN, use_detections=True, detections_wait_s=1.0)
    objects, camera = listen_for_objects(rig), FakeCamera(rig)
    publisher = rig.node.create_publisher(Detection2DArray, "/detections", 10)

    def with_a_box_each_half_second():
        stamp_ns = round(10 * camera.stamp_s + 1) * 10**8
        if stamp_ns % (5 * 10**8) == 0:
            boxes = [Detection("chair", true_box(CHAIR, orbit(0)))]
            content = messages.detection2d_array(messages.header(stamp_ns, FRAME_ID), boxes)
            publisher.publish(serialize("vision_msgs/msg/Detection2DArray", content))
        camera()

    between = lambda: [each for each in objects if each.detections and round(10 * seconds(each)) % 5]  # noqa: E731
    assert rig.until(between, with_a_box_each_half_second, period_s=0.3)[0].detections[0].id == "chair_0"


def test_a_track_ends_though_the_camera_stamps_nothing(rig):
    rig.start(STAND_IN)
    objects, camera = listen_for_objects(rig), FakeCamera(rig)
    camera.make_image = lambda _: image(0)
    rig.until(lambda: objects and objects[-1].detections, camera)
    camera.make_image = lambda _: image(0, shade=0)
    rig.until(lambda: not objects[-1].detections, camera)


def test_depth_and_tf_are_used_when_they_come(rig):
    rig.start(STAND_IN, fixed_frame="map", use_sim_time=True)
    objects, camera = listen_for_objects(rig), FakeCamera(rig)
    next_chair(rig, objects, camera)
    reported(rig, "tf", "Missing TF from 'map'", camera)

    static = messages.tf_message(messages.header(0, "map"), {FRAME_ID: orbit(0)})
    rig.node.create_publisher(TFMessage, "/tf_static", LATCHED).publish(serialize("tf2_msgs/msg/TFMessage", static))
    depths, metres = rig.node.create_publisher(Image, "/depth", 5), depth_image([CHAIR], orbit(0))

    def with_depth(frame_id):
        camera()
        depth = changed_image(camera.stamp_s, encoding="32FC1", step=4 * CAMERA.width, data=b"")
        depth.data.frombytes(metres.tobytes())
        depth.header.frame_id = frame_id
        depths.publish(depth)

    reported(rig, "depth", "not registered", partial(with_depth, "depth_optical"))
    assert rig.status()["chair_0 scale source"] != "depth"
    reported(rig, "chair_0 scale source", "depth", partial(with_depth, FRAME_ID))
    rig.until(lambda: "tf" not in rig.status(), partial(with_depth, FRAME_ID))


def test_a_slow_node_takes_the_newest_image_and_says_so(rig):
    rig.start(STAND_IN, env={"STAND_IN_FRAME_S": "0.5"})
    objects, camera = listen_for_objects(rig), FakeCamera(rig)
    reported(rig, "rate", "Falling behind", camera)
    objects.clear()
    rig.until(lambda: objects and seconds(objects[-1]) == pytest.approx(camera.stamp_s))
    assert len(objects) <= 3


@pytest.mark.parametrize("start_s", ["1", "1000"])
def test_ctrl_c_is_not_lost_while_it_starts(rig, start_s):
    node = rig.start(STAND_IN, env={"STAND_IN_DEAF_S": start_s})
    rig.until(lambda: "starting" in node.log)
    assert node.interrupt() == 0
    assert "Traceback" not in node.log


def test_ctrl_c_ends_it_while_engines_build(rig):
    node = rig.start(STAND_IN, env={"STAND_IN_BUILD_S": "1000"})
    reported(rig, "engines", "Engines are loading")
    assert node.interrupt() == 0
    assert "Traceback" not in node.log


@pytest.mark.parametrize("build_s", ["0", "1000"], ids=["running", "building"])
def test_the_profile_gives_room_for_an_image_and_no_shared_memory_outlives_the_node(rig, build_s):
    if "fastrtps" not in rclpy.get_rmw_implementation_identifier():
        pytest.skip("This is about Fast DDS.")
    node = rig.start(STAND_IN, env={"STAND_IN_BUILD_S": build_s, FAST_DDS_PROFILE_VARIABLE: str(FAST_DDS_PROFILE)})
    rig.until(rig.status)
    mapped = set(map(Path, re.findall(r"/dev/shm/fast\w+$", Path(f"/proc/{node.popen.pid}/maps").read_text(), re.M)))
    (segment,) = [file for file in mapped if file.stat().st_size > 3840 * 2160 * 3]
    assert node.interrupt() == 0
    assert not segment.exists()


def test_the_overlay_shows_its_own_image_and_holds_up_no_pose(rig, tmp_path):
    gate = tmp_path / "gate"
    node = rig.start(STAND_IN, env={"STAND_IN_OVERLAY_GATE": str(gate)})
    objects, overlays, camera = listen_for_objects(rig), rig.listen("/perception_node/overlay", Image), FakeCamera(rig)
    rig.until(lambda: "drawing" in node.log, camera)
    camera.make_image = partial(image, shade=77)
    later = [next_chair(rig, objects, camera) for _ in range(3)]
    assert not overlays

    gate.touch()
    last = rig.until(lambda: [each for each in overlays if seconds(each) >= seconds(later[-1])])[0]
    pixels = np.frombuffer(last.data, np.uint8).reshape(last.height, last.width, 3)
    assert (last.header.frame_id, last.encoding, np.median(pixels)) == (FRAME_ID, "rgb8", 77)
    assert np.ptp(pixels, axis=2).any()
    assert not {seconds(each) for each in later[:-1]} & {seconds(each) for each in overlays}


def test_two_cameras_do_not_share_frames(rig):
    for side in ("front", "rear"):
        rig.start(STAND_IN, "-r", f"__ns:=/{side}", "--params-file", str(ROOT / "config" / "perception.yaml"))
    for side in ("front", "rear"):
        objects, camera = listen_for_objects(rig, f"/{side}/perception_node"), FakeCamera(rig, namespace=f"/{side}")
        assert next_chair(rig, objects, camera).detections[0].id == f"{side}/chair_0"


def test_a_manager_drives_the_lifecycle_and_parameters_are_checked(rig):
    node = rig.start(STAND_IN, autostart=False)
    objects, camera = listen_for_objects(rig), FakeCamera(rig)
    wireframes = rig.listen("/perception_node/wireframes", MarkerArray)

    def change(label):
        request = ChangeState.Request(transition=Transition(label=label))
        return rig.call("/perception_node/change_state", ChangeState, request).success

    assert rig.call("/perception_node/get_state", GetState).current_state.label == "unconfigured"
    forbidden = rig.node.create_client(ChangeState, "/perception_node/change_state")
    rig.until(forbidden.service_is_ready)
    forbidden.call_async(ChangeState.Request(transition=Transition(id=Transition.TRANSITION_DEACTIVATE)))
    assert rig.set_parameter("calibration_file", "missing.yaml").successful
    assert not change("configure")
    reported(rig, "start", "missing.yaml")
    assert rig.set_parameter("calibration_file", "").successful
    assert change("configure") and change("activate")
    rig.until(lambda: wireframes, camera)
    next_chair(rig, objects, camera)

    for name, value, reason in [
        ("min_score", 2.0, "range"),
        ("min_score", "high", "must be a number"),
        ("sizes", ["chiar=1,1,1"], "did you mean 'chair'"),
        ("label_map", ["56=chiar"], "did you mean 'chair'"),
        ("use_ground", True, "needs a fixed_frame"),
        ("frame_prefix", "new_", "unconfigured"),
    ]:
        result = rig.set_parameter(name, value)
        assert not result.successful and reason in result.reason
    assert rig.set_parameter("min_score", 1).successful
    rig.until(lambda: not objects[-1:] or not objects[-1].detections, camera)
    assert rig.set_parameter("min_score", 0.5).successful
    next_chair(rig, objects, camera)

    wireframes.clear()
    assert change("deactivate")
    rig.until(lambda: markers(wireframes, Marker.DELETE) and not camera.images.get_subscription_count())
    assert change("cleanup") and rig.set_parameter("frame_prefix", "new_").successful
    assert node.log.count("let go") == node.log.count("starting") == 1
    assert change("configure") and change("activate")
    assert next_chair(rig, objects, camera).detections[0].id == "new_chair_0"


def test_the_service_saves_each_call_in_a_new_folder(rig, tmp_path):
    rig.start(STAND_IN, save_folder=tmp_path / "scenes")
    save = partial(rig.call, "/perception_node/save_meshes", Trigger)
    assert save().message == "No objects are in view."
    next_chair(rig, listen_for_objects(rig), FakeCamera(rig))
    first, second = save(), save()
    assert first.success and second.success and first.message != second.message
    mesh = trimesh.load(Path(first.message) / "chair_0.ply")
    np.testing.assert_allclose(np.ptp(mesh.vertices, axis=0), CHAIR.size, rtol=0.05)
    assert (Path(first.message) / "scene.glb").is_file()

    assert rig.set_parameter("save_folder", str(Path(first.message) / "scene.glb")).successful
    assert "Cannot save" in save().message


def test_a_parameter_file_as_people_save_it(rig, tmp_path):
    text = "\ufeff# mine\r\nperception_node:\r\n  ros__parameters:\r\n    frame_prefix: own_\r\n    min_score: 0\r\n"
    (tmp_path / "own.yaml").write_bytes(text.encode())
    rig.start(STAND_IN, "--params-file", str(tmp_path / "own.yaml"))
    assert next_chair(rig, listen_for_objects(rig), FakeCamera(rig)).detections[0].id == "own_chair_0"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["-p", "min_scor:=0.1"], "did you mean 'min_score'"),
        (["-p", "max_objects:=0"], "from 1 to 256"),
        (["-p", "calibration_file:=missing.yaml"], "missing.yaml"),
        (["--params-file", "missing.yaml"], "missing.yaml"),
    ],
)
def test_a_bad_start_is_one_clear_error(rig, arguments, cause):
    node = rig.start(STAND_IN, *arguments)
    assert node.wait() == 1
    assert cause in node.log and "Traceback" not in node.log


def test_the_detector_node_looks_for_the_categories_of_its_model(tmp_path):
    shipped = Model.open(SHIPPED_MODEL)
    bed = replace(shipped.categories[0], name="bed", labels=())
    replace(shipped, folder=tmp_path, categories=(*shipped.categories, bed)).write_manifest()
    make_detector = Mock()
    rclpy.init(args=["--ros-args", "-p", f"model:={tmp_path}"])
    try:
        node = DetectorNode(make_detector)
        node.load()
        node.destroy_node()
    finally:
        rclpy.shutdown()
    assert {"bed", "chair"} <= set(make_detector.call_args.args[2])


def test_the_manuals_subscriber_prints_the_chair(rig):
    rig.start(STAND_IN)
    listener = rig.start(["-c", re.search(r"```python\n(.*?)```", PAGE, re.DOTALL)[1]])
    rig.until(lambda: "chair_0: chair at" in listener.log, FakeCamera(rig))
    listener.popen.kill()  # `rclpy.spin` now and then sleeps through a request to end


@pytest.mark.parametrize(
    ("name", "program", "settings"),
    [
        ("perception_node", STAND_IN, {"use_detections": True, "fixed_frame": "map"}),
        ("detector_node", executable("detector"), {}),
    ],
)
def test_the_manual_lists_what_the_node_has(rig, name, program, settings):
    rig.start(program, **settings)
    section = PAGE.partition(f"\n## {name}\n")[2].partition("\n## ")[0]

    def documented(heading):
        rows = re.findall(r"\| `(\S+)` \| `(\w+)/(\w+)`", section.partition(f"### {heading}")[2].partition("###")[0])
        return {("/" + topic.replace("~", name).lstrip("/"), f"{package}/msg/{kind}") for topic, package, kind in rows}

    def found(query):
        own = ("/rosout", "/parameter_events", f"/{name}/transition_event")
        return {(topic, kinds[0]) for topic, kinds in query(name, "/") if topic not in own}

    names = rig.call(f"/{name}/list_parameters", ListParameters).result.names
    declared = {each.name: each for group in NODE_SETTINGS[name] for each in group.declared()}
    assert set(names) - {"use_sim_time", "start_type_description_service"} == set(declared)
    request = DescribeParameters.Request(names=list(declared))
    for each in rig.call(f"/{name}/describe_parameters", DescribeParameters, request).descriptors:
        assert each.description == declared[each.name].description
        assert bool(each.integer_range or each.floating_point_range) == bool(declared[each.name].limits)
    assert found(rig.node.get_subscriber_names_and_types_by_node) == documented("Subscribed")
    assert found(rig.node.get_publisher_names_and_types_by_node) == documented("Published")
