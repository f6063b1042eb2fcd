"""Parameter files through ROS's own parser, alone and in the order in which the launch file passes them."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from tp2m_ros.config import NODE_SETTINGS, InputConfig, PipelineConfig
from tp2m_ros.errors import InputError

rclpy = pytest.importorskip("rclpy")
pytestmark = pytest.mark.ros

ROOT = Path(__file__).parents[1]
GROUPS = NODE_SETTINGS["perception_node"]
DEFAULTS = {group: group() for group in GROUPS}
SHIPPED = (ROOT / "config" / "perception.yaml").read_text()
EDITED = SHIPPED.replace("min_score: 0.78", "min_score: 0.25").replace("ground_z: 0.0", "ground_z: 2.0")


@pytest.fixture
def read(tmp_path):
    """The settings of a node that is given these texts as files."""
    from tp2m_ros.nodes.parameters import Parameters

    context = rclpy.Context()
    rclpy.init(args=[], context=context)

    def read(*texts):
        arguments = ["--ros-args"]
        for number, text in enumerate(texts):
            (tmp_path / f"{number}.yaml").write_bytes(text.encode())
            arguments += ["--params-file", str(tmp_path / f"{number}.yaml")]
        node = rclpy.create_node("perception_node", context=context, cli_args=arguments)
        try:
            settings = Parameters(node, GROUPS)
            return {group: settings[group] for group in GROUPS}
        finally:
            node.destroy_node()

    yield read
    rclpy.shutdown(context=context)


def launched(params_file, **given):
    """The files that `ros2 launch` passes for camera.launch.xml: one for each `param`, in order."""
    launch = ElementTree.parse(ROOT / "launch" / "camera.launch.xml")
    arguments = {each.get("name"): each.get("default") for each in launch.findall("arg")} | given
    for each in launch.findall("node[@pkg='tp2m_ros']/param"):
        if name := each.get("name"):
            value = arguments[name] if each.get("type") == "str" else yaml.safe_load(arguments[name])
            yield yaml.safe_dump({"/**": {"ros__parameters": {name: value}}})
        else:
            yield params_file


def test_the_shipped_file_holds_the_defaults(read):
    assert read(*launched(SHIPPED)) == DEFAULTS


@pytest.mark.parametrize(
    "text",
    [
        EDITED,
        "\ufeff" + EDITED,
        EDITED.replace("\n", "\r\n"),
        EDITED.replace(".0\n", "\n"),
        EDITED.replace("max_objects: 64", "max_objects: 64.0"),
    ],
    ids=["clean", "byte-order mark", "crlf", "integers for floats", "floats for integers"],
)
def test_files_as_people_save_them(read, text):
    assert read(text) == DEFAULTS | {PipelineConfig: PipelineConfig(min_score=0.25, ground_z=2.0)}


def test_an_empty_list_and_other_nodes_parameters_change_nothing(read):
    others = "/**:\n  ros__parameters:\n    sizes: []\n    rate_hz: 3.0\n    frame_id: camera\n    wheel_radius: 0.1\n"
    assert read(SHIPPED, others) == DEFAULTS


def test_a_misspelt_parameter_gets_the_right_name(read):
    with pytest.raises(InputError, match="'min_scroe': did you mean 'min_score'"):
        read(SHIPPED.replace("min_score", "min_scroe"))


@pytest.mark.parametrize("node", ["/**", "perception_node"])
def test_a_launch_argument_serves_unless_the_file_sets_its_parameter(read, node):
    own = SHIPPED.replace("/**", node).replace('# fixed_frame: ""', "fixed_frame: odom")
    settings = read(*launched(own, model="mine"))
    assert (settings[InputConfig].fixed_frame, settings[PipelineConfig].model) == ("odom", "mine")
