"""The pretrained image encoder that both networks stand on."""

from typing import Any

import torch
from torch import Tensor, nn

from tp2m_ros.hub import model_folder
from tp2m_ros.networks.architectures import BackboneSpec

_MEAN = (0.485, 0.456, 0.406)
_DEVIATION = (0.229, 0.224, 0.225)


def normalised(images: Tensor) -> Tensor:
    """(B, 3, H, W) float32 with ImageNet's statistics, from (B, H, W, 3) levels of 0 to 255."""
    channels = zip((images.float() / 255).unbind(3), _MEAN, _DEVIATION, strict=True)
    return torch.stack([(channel - mean) / deviation for channel, mean, deviation in channels], dim=1)


class Backbone(nn.Module):
    def __init__(self, spec: BackboneSpec) -> None:
        super().__init__()
        from transformers import MODEL_FOR_BACKBONE_MAPPING, AutoConfig

        # AutoBackbone would ask the hub about a folder's name, and so fail on a robot with no network.
        folder = model_folder(spec.model)
        config = AutoConfig.from_pretrained(folder)
        config.out_indices = list(spec.stages)
        kind: Any = MODEL_FOR_BACKBONE_MAPPING[type(config)]
        self.encoder = kind.from_pretrained(folder, config=config).float()
        self.channels: tuple[int, ...] = tuple(self.encoder.channels)
        self.trainable = spec.trainable
        self.requires_grad_(spec.trainable).eval()

    def forward(self, images: Tensor) -> list[Tensor]:
        """Four (B, C, h, w) maps of (B, 224, 224, 3) uint8 images."""
        return list(self.encoder(normalised(images).to(self.encoder.dtype)).feature_maps)


class HeadedNetwork(nn.Module):
    """A backbone and a head that reads its maps."""

    backbone: Backbone
    head: nn.Module

    @property
    def trained(self) -> nn.Module:
        """What learns, and is stored."""
        return self if self.backbone.trainable else self.head
