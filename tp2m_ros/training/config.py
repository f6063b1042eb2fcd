"""The settings of `tp2m train`."""

from dataclasses import dataclass

from tp2m_ros.settings import Settings, setting
from tp2m_ros.training.presets import BACKBONES, KEYPOINT_PRESETS, MESH_PRESETS


@dataclass(frozen=True)
class TrainingConfig(Settings):
    keypoint_minutes: float = setting(6.0, "Time given to the keypoint network; 0 keeps its weights.", (0, 1e5))
    mesh_minutes: float = setting(16.0, "Time given to the mesh network; 0 keeps its weights.", (0, 1e5))
    start_from: str = setting("", "A model folder whose weights to go on from; empty to start afresh.")
    keypoint_preset: str = setting("default", "The keypoint network and its schedule.", choices=(*KEYPOINT_PRESETS,))
    mesh_preset: str = setting("default", "The mesh network and its schedule.", choices=(*MESH_PRESETS,))
    mesh_backbone: str = setting("", "A backbone in place of the mesh preset's own.", choices=("", *BACKBONES))
    shapes: int = setting(0, "How many shapes to generate; 0 takes 16,000 on a GPU and 2,000 on a CPU.", (0, 200_000))
    batch: int = setting(0, "Samples a step for each process; 0 takes the preset's.", (0, 4096))
    reuse: int = setting(0, "How often each render is learnt from; 0 takes 3 on a GPU and 8 on a CPU.", (0, 1000))
    learning_rate: float = setting(0.0, "The highest learning rate; 0 takes the preset's.", (0, 1))
    calibration_renders: int = setting(2000, "Renders on which score is calibrated at the end.", (0, 100_000))
    compile: bool = setting(False, "Use torch.compile: minutes more to start, then faster steps on a GPU.")
    seed: int = setting(0, "Decides the generated shapes and the scenes.", (0, 1000))
