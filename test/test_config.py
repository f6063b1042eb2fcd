"""Settings, and the files that follow from them."""

import re
import runpy
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml

from tp2m_ros.config import NODE_SETTINGS, InputConfig, OutputConfig, PipelineConfig
from tp2m_ros.errors import InputError

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "nodes.md").read_text()


def defaults(node):
    return {each.name: each.default for group in NODE_SETTINGS[node] for each in group.declared()}


def test_values_as_people_write_them_give_the_clean_result():
    loose = PipelineConfig(min_score=1, max_objects=8.0, sizes=["", "chair = 1, 2, 3"], model=Path("mine"))
    assert loose == PipelineConfig(min_score=1.0, max_objects=8, sizes=("chair = 1, 2, 3",), model="mine")
    assert (type(loose.min_score), type(loose.max_objects)) == (float, int)
    assert loose.sizes_m() == {"chair": (1, 2, 3)}


@pytest.mark.parametrize(
    ("kind", "values", "cause"),
    [
        (PipelineConfig, {"min_scor": 0.1}, "did you mean 'min_score'"),
        (PipelineConfig, {"min_score": 1.5}, "from 0 to 1"),
        (PipelineConfig, {"min_score": float("nan")}, "a number"),
        (PipelineConfig, {"max_objects": 2.5}, "a whole number"),
        (PipelineConfig, {"max_objects": True}, "a whole number"),
        (PipelineConfig, {"use_ground": "no"}, "true or false"),
        (PipelineConfig, {"backend": "gpu"}, "one of auto"),
        (PipelineConfig, {"sizes": "chair=1,1,1"}, "a list"),
        (PipelineConfig, {"sizes": ["chair=1,1"]}, "three lengths"),
        (PipelineConfig, {"sizes": ["chair=1,-1,nan"]}, "three lengths"),
        (InputConfig, {"label_map": ["chair"]}, "56=chair"),
        (OutputConfig, {"frame_prefix": "/front"}, "frame_prefix"),
    ],
)
def test_a_bad_setting_is_refused_with_its_cause(kind, values, cause):
    with pytest.raises(InputError, match=cause):
        kind.from_mapping(values)


@pytest.mark.parametrize("node", NODE_SETTINGS)
def test_no_two_groups_of_a_node_share_a_name(node):
    assert len(defaults(node)) == sum(len(group.declared()) for group in NODE_SETTINGS[node])


def test_the_reference_is_up_to_date():
    script = runpy.run_path(str(ROOT / "scripts" / "write_reference.py"))
    advice = "run scripts/write_reference.py"
    assert script["page"]() == PAGE, advice
    assert script["parameter_file"]() == script["PARAMETER_FILE"].read_text(), advice
    assert all(f"| `{name}` |" in PAGE for node in NODE_SETTINGS for name in defaults(node))


@pytest.mark.parametrize("path", sorted((ROOT / "launch").glob("*.xml")), ids=lambda path: path.name)
def test_launch_files_fit_the_nodes(path):
    launch = ElementTree.parse(path).getroot()
    arguments = {each.get("name"): each.get("default") for each in launch.findall("arg")}
    assert set(re.findall(r"\$\(var (\w+)\)", path.read_text())) <= set(arguments)
    for name in re.findall(r"\$\(find-pkg-share tp2m_ros\)/([\w/.]+)", path.read_text()):
        assert (ROOT / name).is_file()
    (node,) = launch.findall("node[@pkg='tp2m_ros']")
    known = {**defaults(node.get("exec")), "use_sim_time": False}
    for each in node.findall("param[@name]"):
        text = arguments[each.get("name")]
        assert known[each.get("name")] == (text if each.get("type") == "str" else yaml.safe_load(text))
    assert all(f"| `{each.get('from')}` |" in PAGE for each in node.findall("remap"))


def test_an_included_launch_file_has_the_arguments_that_it_is_given():
    camera, replay = (ElementTree.parse(ROOT / "launch" / f"{name}.launch.xml") for name in ("camera", "replay"))
    given = {each.get("name") for each in replay.findall("include/arg")}
    assert given and given <= {each.get("name") for each in camera.findall("arg")}


def test_rviz_shows_topics_that_exist():
    displays = yaml.safe_load((ROOT / "config" / "perception.rviz").read_text())["Visualization Manager"]["Displays"]
    topics = [each["Topic"]["Value"].replace("perception_node", "~") for each in displays if "Topic" in each]
    assert topics and all(f"| `{topic}` |" in PAGE for topic in topics)
