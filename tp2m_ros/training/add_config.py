"""The settings of `tp2m train --add`."""

from dataclasses import dataclass

from tp2m_ros.settings import setting
from tp2m_ros.synthetic.category_config import CategoryConfig


@dataclass(frozen=True)
class AddConfig(CategoryConfig):
    start_from: str = setting("", "The model folder to add to; empty for the shipped model.")
    keypoint_samples: int = setting(6000, "Samples that the keypoint network learns from.", (1, 1e8))
    mesh_samples: int = setting(1000, "Samples that the mesh network learns from.", (1, 1e8))
    scoring_renders: int = setting(90, "Renders behind each total in the report.", (1, 100_000))
    seed: int = setting(0, "Decides the scenes.", (0, 1000))
