"""What the benchmark measures and reports. Nothing here asserts that anything is fast."""

import json
import logging
import os
from contextlib import closing
from itertools import count, groupby, repeat
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from tp2m_ros.cli.main import main
from tp2m_ros.config import PipelineConfig
from tp2m_ros.errors import Tp2mError
from tp2m_ros.evaluation.timing import children, command, python, ros
from tp2m_ros.evaluation.timing import figures as names
from tp2m_ros.evaluation.timing import stages as staging
from tp2m_ros.evaluation.timing.children import started
from tp2m_ros.evaluation.timing.figures import Figure, Memory, MemoryGauge, Run, sample
from tp2m_ros.evaluation.timing.files import write_benchmark
from tp2m_ros.evaluation.timing.report import timing_report
from tp2m_ros.evaluation.timing.scene import CROWD, HEADLINE, RESOLUTIONS, SWEEP
from tp2m_ros.perception.boxes import overlap


def figure(interface, task, case, engine_ms, other_ms):
    runs = [Run(engine_ms + other_ms, case.objects, {"keypoints engine": engine_ms, "crop": other_ms})] * 3
    return Figure.of(interface, task, case, runs, Memory(host_mb=100.0 * case.objects))


def row(report, start):
    line = next(line for line in report.splitlines() if line.startswith(f"| {start}"))
    return [cell.strip() for cell in line.split("|")[2:-1]]


@pytest.mark.parametrize("case", SWEEP, ids=str)
def test_a_scene_holds_its_objects_apart(case):
    frame, detections = case.scene()
    boxes = np.array([each.box_xyxy for each in detections])
    frame.camera.check_image(frame.rgb)
    assert (boxes > 0).all() and (boxes < RESOLUTIONS[case.resolution] * 2).all()
    np.testing.assert_allclose(overlap(boxes, boxes), np.eye(case.objects))


def test_a_stage_is_not_charged_for_the_stages_within_it(monkeypatch):
    now = [0.0]

    def spend(seconds):
        now[0] += seconds

    stages = SimpleNamespace(inner=lambda: spend(0.004), outer=lambda: (spend(0.001), stages.inner(), stages.inner()))
    unwrapped = stages.inner
    monkeypatch.setattr(staging, "STAGES", [(stages, name, name) for name in ("inner", "outer")])
    monkeypatch.setattr(staging, "time", SimpleNamespace(perf_counter=lambda: now[0]))
    with closing(staging.timed_runs(lambda: [stages.outer(), spend(0.002)])) as runs:
        for run in (next(runs), next(runs)):
            assert run.stages_ms == pytest.approx({"inner": 8, "outer": 1, "other": 2})
            assert (run.ms, run.found) == pytest.approx((11, 2))
    assert stages.inner is unwrapped


def test_few_objects_and_many_are_timed_in_turns(monkeypatch):
    order = []

    def tasks(pipeline, case):
        yield names.FRAME, lambda: order.append(case) or range(case.objects)

    monkeypatch.setattr(python, "_frame_tasks", tasks)
    few, many = python.time_in_turns(None, seconds=0)
    assert (few.found, many.found, many.runs) == (4, 64, names.FEWEST_RUNS)
    assert [case for case, _ in groupby(order)] == [HEADLINE, CROWD] * names.FEWEST_RUNS + [HEADLINE]


def test_the_first_run_only_warms_up():
    assert [run.ms for run in sample((Run(ms, 1) for ms in count()), seconds=0)] == [1, 2, 3]


@pytest.mark.parametrize(("answers", "expected_mb"), [(["500\n20\n", "1500\n20\n"], 1048.576), (repeat("[N/A]"), None)])
def test_gpu_memory_is_what_came_into_use(monkeypatch, answers, expected_mb):
    answers = iter(answers)
    monkeypatch.setattr(names.shutil, "which", lambda name: name)
    monkeypatch.setattr(names.subprocess, "run", lambda *_, **__: SimpleNamespace(stdout=next(answers)))
    assert MemoryGauge().read(os.getpid()).gpu_mb == pytest.approx(expected_mb)


def test_targets_follow_from_the_figures_and_the_hardware(tmp_path):
    figures = [figure(names.PYTHON, names.FRAME, case, 10.0 * case.objects, 10.0) for case in SWEEP]
    figures += [figure(names.IN_TURNS, names.FRAME, case, 5.0 * case.objects, 10.0) for case in (HEADLINE, CROWD)]
    figures.append(figure(names.BASELINE, names.FRAME, HEADLINE, 150.0, 400.0))
    report = timing_report(figures, on_gpu=False)
    assert row(report, f"{names.FRAME}, speed") == ["3.00", "at least 2.5", "yes"]
    assert row(report, "Frame against its engines") == ["1.25", "at most 1.2", "no"]
    assert row(report, "Frame, 64 objects against 4") == ["11.0", "at most 16", "yes"]
    assert row(report, "Most host memory") == ["6400", "at most 1500", "no"]
    assert row(report, "4K") == ["1", "20.0 (20.0)"]
    assert "ROS" not in report and names.IN_TURNS not in report
    assert row(timing_report(figures, on_gpu=True), f"{names.FRAME}, ms") == ["50.0", "at most 5", "no"]
    write_benchmark(tmp_path, {"backend": "tensorrt", "gpu": "Orin"}, figures, report)
    assert np.asarray(Image.open(tmp_path / "benchmark.png")).std() > 10


def test_nodes_are_kept_off_the_robots_graph():
    robot = {"ROS_DOMAIN_ID": "93", "ROS_STATIC_PEERS": "arm", "CYCLONEDDS_URI": "dds.xml", "PATH": "/bin"}
    robot |= {"FASTRTPS_DEFAULT_PROFILES_FILE": "dds.xml", "RMW_IMPLEMENTATION": "rmw_zenoh_cpp"}
    assert ros.isolated(robot | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET", "ROS_LOCALHOST_ONLY": "0"}) == {
        "ROS_DOMAIN_ID": "94",
        "ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST",
        "ROS_LOCALHOST_ONLY": "1",
        "PATH": "/bin",
    }


def test_a_child_that_dies_or_stalls_is_an_error(monkeypatch):
    with started("no_such_module", []) as child, pytest.raises(Tp2mError, match="No module named no_such_module"):
        child.line()
    monkeypatch.setattr(children, "PATIENCE_S", 0.1)
    with started("timeit", ["import time; time.sleep(60)"]) as child, pytest.raises(Tp2mError, match="no answer"):
        child.line()


def test_a_failed_case_loses_no_other(monkeypatch, caplog, capsys):
    def failing(pipeline, gauge, case, seconds):
        yield figure(names.PYTHON, names.FRAME, case, 1.0, 1.0)
        raise Tp2mError("out of memory")

    monkeypatch.setattr(python, "time_python", failing)
    monkeypatch.setattr(python, "time_in_turns", lambda pipeline, seconds: [])
    monkeypatch.setattr(command, "build_engines", lambda config, cases: None)
    assert main(["benchmark", "--skip", "command-line", "ros", "baseline"]) == 1
    assert "Python at 4K with 64 objects was not timed: out of memory" in caplog.text
    assert row(capsys.readouterr().out, "4K") == ["1", "2.00 (2.00)"]


def test_the_command_times_every_stage_and_says_when_there_is_no_ros(monkeypatch, tmp_path, caplog):
    monkeypatch.setattr(ros, "has_ros", lambda: False)
    with caplog.at_level(logging.WARNING):
        assert main(["benchmark", "--seconds=0", "--skip=sweep", f"--out={tmp_path}"]) == 0
    assert "there is no rclpy" in caplog.text
    written = json.loads((tmp_path / "benchmark.json").read_text())
    figures = {(each["interface"], each["task"]): each for each in written["figures"]}
    assert written["version"] == 1 and len(figures) == 12
    timed = {stage for (interface, _), each in figures.items() if interface == names.PYTHON for stage in each["stages"]}
    assert timed > {stage for _, _, stage in staging.STAGES} - {names.ENGINE} | {"keypoints engine"}
    assert "detector engine" not in figures[names.PYTHON, names.TRACKED_FRAME]["stages"]
    for key in [(names.PYTHON, names.TRACKED_FRAME), (names.BASELINE, names.FRAME), (names.COMMAND_LINE, names.PHOTO)]:
        assert figures[key]["found"] == 4


@pytest.mark.ros
def test_the_node_is_timed_through_its_topics():
    config = PipelineConfig()
    command.build_engines(config, [HEADLINE])
    figures = {each.task: each for each in ros.time_ros(config, HEADLINE, seconds=0)}
    assert list(figures) == [names.FRAME, names.START, names.GIVEN_BOXES, names.WITH_OVERLAY, names.WITHOUT_PROFILE]
    assert figures[names.GIVEN_BOXES].found == 4
    assert set(figures[names.FRAME].stages) == {names.TRACKER, names.ROS_SHARE, names.ROUND_TRIP}
    assert len(row(timing_report(list(figures.values()), on_gpu=False), names.ROUND_TRIP)) == 4
