"""The rendered room's truth, and the tracking and scale reports on stand-ins for the networks."""

import json
from dataclasses import replace

import cv2
import numpy as np
import pytest
import torch
from simulated_world import BLANK, CAMERA, CORNERS, SimulatedStages, orbit, thing, true_box

from tp2m_ros.errors import InputError
from tp2m_ros.evaluation import room
from tp2m_ros.evaluation.scale import depth_report
from tp2m_ros.evaluation.sequences import looking_at
from tp2m_ros.evaluation.tracking import circuit_report, score_sequence
from tp2m_ros.geometry.rotations import transformed
from tp2m_ros.io.images import write_photo
from tp2m_ros.perception.boxes import overlap
from tp2m_ros.perception.objects import Detection, Frame
from tp2m_ros.synthetic.finishes import Textures


class FollowingStages(SimulatedStages):
    """Takes the camera's pose from each frame."""

    def locate(self, frame, detections, min_score=0.0):
        self.world_from_camera = frame.world_from_camera
        return super().locate(frame, detections, min_score)


def test_a_rooms_pictures_agree_with_its_truth(monkeypatch):
    monkeypatch.setattr(room, "_textures", lambda: Textures(np.full((2, 8, 8, 3), 128, np.uint8), torch.device("cpu")))
    shape = room.unseen_shape("cabinet", 0)
    scene = room.Room([room.Piece(shape, (1, 0, 0), 0.5, 1.2), room.Piece(shape, (-1, 0, 0), 0.5, 0.8)], seed=0)
    pose = looking_at([0, 0, 0.4], [5, 0, 0.4])
    picture, truth = scene.picture(pose, np.random.default_rng(0)), scene.truths[0]
    pixels = room.CAMERA.project(transformed(np.linalg.solve(pose, truth.world_from_object), CORNERS * truth.size))
    assert overlap(picture.boxes[0], [*pixels.min(axis=0), *pixels.max(axis=0)]).item() > 0.85
    assert picture.visible_shares[0] > 0.9 and picture.visible_shares[1] < 0.1
    assert np.array_equal(picture.frame.rgb, scene.picture(pose, np.random.default_rng(0)).frame.rgb)


def test_a_sequence_is_scored_tracked_and_frame_by_frame():
    chair, poses = thing("chair", 0, 0), [orbit(angle) for angle in np.linspace(0, 1, 100)]
    pictures = [room.Picture(Frame(BLANK, CAMERA, None, pose), [true_box(chair, pose)], [1.0]) for pose in poses]
    tracked, single = score_sequence(FollowingStages([chair]), [chair], pictures)
    assert (tracked.coverage, single.coverage) == (1, 0.2)
    assert 0 < tracked.rotation_jitter_deg < single.rotation_jitter_deg / 3


def test_a_circuit_is_followed_from_its_first_box(tmp_path):
    cabinet, poses = thing("cabinet", 0, 0), [orbit(angle) for angle in np.linspace(0, 2, 20)]
    write_photo(tmp_path / "blank.png", BLANK)
    frames = [{"image": "blank.png", "stamp": i / 2, "T_world_optical": pose.tolist()} for i, pose in enumerate(poses)]
    listed = {"K": CAMERA.matrix.tolist(), "width": CAMERA.width, "height": CAMERA.height, "frames": frames}
    (tmp_path / "sequence.json").write_text(json.dumps(listed))
    stages = FollowingStages([cabinet], noise=0)
    stages.config = config = replace(stages.config, ground_z=3.0)
    report = circuit_report(stages, tmp_path, Detection("cabinet", true_box(cabinet, poses[0])))
    cells = [[cell.strip() for cell in line.split("|")[2:-1]] for line in report.splitlines()[2:]]
    assert cells == [["20 of 20", "1", "0.0 cm", "0.0°"]] * 2
    assert stages.config == config


def test_inputs_that_cannot_be_measured_are_named(tmp_path):
    with pytest.raises(InputError, match=r"sequence\.json"):
        circuit_report(None, tmp_path)
    for pixels, cause in [(np.zeros((4, 4), np.uint8), "16-bit"), (np.zeros((4, 4), np.uint16), "demo photo")]:
        cv2.imwrite(str(tmp_path / "depth.png"), pixels)
        with pytest.raises(InputError, match=cause):
            depth_report(None, tmp_path / "depth.png")
