"""The frozen, pretrained image encoder that both networks stand on."""

import torch
from torch import Tensor, nn

from tp2m_ros.hub import model_folder
from tp2m_ros.networks.architectures import BackboneSpec

_MEAN = (0.485, 0.456, 0.406)
_DEVIATION = (0.229, 0.224, 0.225)


def normalised(images: Tensor) -> Tensor:
    """(B, 3, H, W) float32 with ImageNet's statistics, from (B, H, W, 3) uint8."""
    colours = images.float() / 255
    return ((colours - colours.new_tensor(_MEAN)) / colours.new_tensor(_DEVIATION)).permute(0, 3, 1, 2)


class Backbone(nn.Module):
    def __init__(self, spec: BackboneSpec) -> None:
        super().__init__()
        from transformers import AutoBackbone

        self.encoder = AutoBackbone.from_pretrained(
            model_folder(spec.model), out_indices=list(spec.stages), dtype=torch.float32
        )
        self.channels: tuple[int, ...] = tuple(self.encoder.channels)
        self.requires_grad_(False).eval()

    def forward(self, images: Tensor) -> list[Tensor]:
        """Four (B, C, h, w) maps of (B, 224, 224, 3) uint8 images."""
        return list(self.encoder(normalised(images).to(self.encoder.dtype)).feature_maps)
