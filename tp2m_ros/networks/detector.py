"""Any `transformers` object detector, as a module that exports."""

import json
import os
import re
from pathlib import Path
from typing import Any

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn
from transformers import (
    MODEL_FOR_OBJECT_DETECTION_MAPPING,
    AttentionInterface,
    AutoConfig,
    PreTrainedModel,
    ResNetConfig,
)

from tp2m_ros.errors import InputError
from tp2m_ros.hub import CONFIG_FILE, WEIGHTS_FILE

# Nothing is padded, so attention needs no mask, and without one it runs as a single fused kernel.
# `transformers` makes no mask for an attention function that was registered without one.
UNMASKED_ATTENTION = "unmasked"
AttentionInterface.register(UNMASKED_ATTENTION, AttentionInterface()["sdpa"])
# Deformable attention checks its own shapes by reading tensors, which neither ONNX nor a CUDA graph can hold.
os.environ.setdefault("TRANSFORMERS_DISABLE_TORCH_CHECK", "1")

RESNET_DEPTHS = {"resnet50": [3, 4, 6, 3], "resnet101": [3, 4, 23, 3]}
# From the names in a DETR checkpoint, which are timm's, to those in a `transformers` ResNet checkpoint.
RESNET_RENAMES: tuple[tuple[str, Any], ...] = (
    (r"model\.conv1\.", "model.embedder.embedder.convolution."),
    (r"model\.bn1\.", "model.embedder.embedder.normalization."),
    (r"model\.layer(\d)\.", lambda match: f"model.encoder.stages.{int(match[1]) - 1}.layers."),
    (r"\.conv(\d)\.", lambda match: f".layer.{int(match[1]) - 1}.convolution."),
    (r"\.bn(\d)\.", lambda match: f".layer.{int(match[1]) - 1}.normalization."),
    (r"\.downsample\.0\.", ".shortcut.convolution."),
    (r"\.downsample\.1\.", ".shortcut.normalization."),
)
# A batch norm's count of training steps, which some checkpoints hold and nothing here needs.
COUNTER = "num_batches_tracked"
# The frozen batch norms of `transformers` fix this value in their code.
FROZEN_NORM_EPSILON = 1e-5


class ChannelAffine(nn.Module):
    """A batch norm at inference. Its two vectors are parameters, so they turn to halves with the convolutions."""

    def __init__(self, norm: Any) -> None:
        super().__init__()
        scale = norm.weight * (norm.running_var + getattr(norm, "eps", FROZEN_NORM_EPSILON)).rsqrt()
        self.scale = nn.Parameter(scale[:, None, None])
        self.shift = nn.Parameter((norm.bias - norm.running_mean * scale)[:, None, None])

    def forward(self, features: Tensor) -> Tensor:
        return features * self.scale + self.shift


class DetectorNetwork(nn.Module):
    def __init__(self, folder: Path, mean: tuple[float, ...], std: tuple[float, ...]) -> None:
        """`mean` and `std` normalise each colour, in levels from 0 to 255."""
        super().__init__()
        self.model = _load_pretrained(folder)
        _replace_batch_norms(self.model)
        self.mean = nn.Parameter(torch.tensor(mean)[:, None, None])
        self.std = nn.Parameter(torch.tensor(std)[:, None, None])

    def forward(self, images: Tensor) -> tuple[Tensor, Tensor]:
        """(B, H, W, 3) uint8 to class logits (B, Q, C) and boxes (B, Q, 4): centre and size, in shares of the image."""
        # TensorRT does nothing with uint8 but cast it.
        pixels = images.to(self.mean.dtype).permute(0, 3, 1, 2)
        found = self.model(pixel_values=(pixels - self.mean) / self.std)
        return found.logits.float(), found.pred_boxes.float()


def _load_pretrained(folder: Path) -> PreTrainedModel:
    settings = json.loads((folder / CONFIG_FILE).read_bytes())
    try:
        weights = load_file(folder / WEIGHTS_FILE)
    except SafetensorError as error:
        raise InputError(f"{folder / WEIGHTS_FILE} is damaged: {error}.") from error
    if _has_timm_resnet(settings):
        # timm needs torchvision, which must match torch's build exactly. The same ResNet is in `transformers`.
        backbone = ResNetConfig.from_dict({"depths": RESNET_DEPTHS[settings.pop("backbone")], "out_indices": [4]})
        settings |= {"backbone_config": backbone, "use_timm_backbone": False, "backbone_kwargs": {}}
        weights = {_resnet_name(name): weight for name, weight in weights.items() if not name.endswith(COUNTER)}
    config = AutoConfig.for_model(**settings)
    if type(config) not in MODEL_FOR_OBJECT_DETECTION_MAPPING:
        raise InputError(f"{folder} holds a {config.model_type} model, which is not an object detector.")
    architecture: Any = MODEL_FOR_OBJECT_DETECTION_MAPPING[type(config)]
    model, report = architecture.from_pretrained(
        None,
        config=config,
        state_dict=weights,
        dtype=torch.float32,
        attn_implementation=UNMASKED_ATTENTION,
        output_loading_info=True,
    )
    # `transformers` fills in what is missing at random, and only warns.
    if missing := sorted(name for name in report["missing_keys"] if not name.endswith(COUNTER)):
        raise InputError(f"{folder / WEIGHTS_FILE} lacks {len(missing)} of the model's weights, such as {missing[0]}.")
    return model


def _has_timm_resnet(settings: dict[str, Any]) -> bool:
    return (
        settings.get("backbone") in RESNET_DEPTHS
        and settings["model_type"] in ("detr", "conditional_detr")
        and not (settings.get("backbone_config") or settings.get("dilation"))
    )


def _resnet_name(name: str) -> str:
    if ".backbone." in name:
        for pattern, replacement in RESNET_RENAMES:
            name = re.sub(pattern, replacement, name)
    return name


@torch.no_grad()
def _replace_batch_norms(module: nn.Module) -> None:
    for name, child in module.named_children():
        if type(child).__name__.endswith("BatchNorm2d"):
            setattr(module, name, ChannelAffine(child))
        else:
            _replace_batch_norms(child)
