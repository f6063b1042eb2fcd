"""The settings of `tp2m train`."""

from dataclasses import dataclass

from tp2m_ros.errors import InputError
from tp2m_ros.evaluation.datasets import DATASETS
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
    dataset: str = setting("", "Learn from this data set in place of renders.", choices=("", *DATASETS))
    data: str = setting("", "The data set's folder.")
    epochs: float = setting(0.0, "Passes over the data set, however long they take; 0 goes by the minutes.", (0, 1e4))
    shapes: int = setting(0, "How many shapes to generate; 0 takes 16,000 on a GPU and 2,000 on a CPU.", (0, 200_000))
    batch: int = setting(0, "Samples a step for each process; 0 takes the preset's.", (0, 4096))
    reuse: int = setting(0, "How often each render is learnt from; 0 takes 6 on a GPU and 8 on a CPU.", (0, 1000))
    learning_rate: float = setting(0.0, "The highest learning rate; 0 takes the preset's.", (0, 1))
    calibration_renders: int = setting(2000, "Renders on which score is calibrated at the end.", (0, 100_000))
    compile: bool = setting(False, "Use torch.compile: minutes more to start, then faster steps on a GPU.")
    seed: int = setting(0, "Decides the generated shapes and the scenes.", (0, 1000))

    def __post_init__(self) -> None:
        super().__post_init__()
        if bool(self.dataset) != bool(self.data) or (self.epochs and not self.dataset):
            raise InputError("dataset and data go together, and epochs needs them.")
        if self.dataset:
            DATASETS[self.dataset].check_trains_anything()
        if not (self.trains_keypoints or self.trains_meshes):
            raise InputError("No network that could learn has any minutes, so there is nothing to train.")

    @property
    def trains_keypoints(self) -> bool:
        return bool(self.keypoint_minutes) and (not self.dataset or DATASETS[self.dataset].trains == "keypoints")

    @property
    def trains_meshes(self) -> bool:
        return bool(self.mesh_minutes) and (not self.dataset or DATASETS[self.dataset].trains == "meshes")
