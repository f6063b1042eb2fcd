"""Makes room in a model's networks for one more category, without changing what they give for the others."""

from typing import cast

import torch
from torch import Tensor, nn

from tp2m_ros.networks import layouts
from tp2m_ros.networks.adapters import AdaptedLinear
from tp2m_ros.networks.keypoints import KeypointNetwork
from tp2m_ros.networks.mesh import Deformation, MeshNetwork
from tp2m_ros.networks.model import Model

# The layers whose first inputs are the one-hot category, and the one that gives the categories' scores.
_KEYPOINT_INPUT, _MESH_INPUT, _SCORES = "hint.weight", "condition.0.weight", "overall.3"
# The new category's score, until a detection names it and its adapter cancels this.
_RULED_OUT = -12.0


def grown_keypoint_network(start: Model, grown: Model) -> KeypointNetwork:
    index, state = len(start.categories), start.keypoint_network().trained.state_dict()
    state[_KEYPOINT_INPUT] = _inserted(state[_KEYPOINT_INPUT], 1, index, 0.0)
    row = sum(bins.count for bins in layouts.VIEWPOINT_BINS) + index
    for name, axis, value in (("weight", 0, 0), ("bias", 0, _RULED_OUT), ("up", 1, 0), ("shift", 1, 0)):
        if (key := f"{_SCORES}.{name}") in state:
            state[key] = _inserted(state[key], axis, row, value)
    network = cast(KeypointNetwork, grown.keypoint_network(afresh=True))
    network.head.get_parameter(f"{_SCORES}.shift").data[-1, row] = -_RULED_OUT
    _inherit(network.head, state)
    return network


def grown_mesh_network(start: Model, grown: Model) -> MeshNetwork:
    index, state = len(start.categories), start.mesh_network().trained.state_dict()
    # Unlike the keypoint head, this one has never been given no category, so the new one starts as their mean.
    mean = state[_MESH_INPUT][:, :index].mean(dim=1, keepdim=True)
    state[_MESH_INPUT] = _inserted(state[_MESH_INPUT], 1, index, mean)
    network = grown.mesh_network(afresh=True)
    _inherit(network.head, state)
    return network


def _inserted(values: Tensor, axis: int, index: int, new: Tensor | float) -> Tensor:
    before, after = values.tensor_split([index], axis)
    return torch.cat([before, torch.zeros_like(values.narrow(axis, 0, 1)) + new, after], axis)


def _inherit(head: nn.Module, state: dict[str, Tensor]) -> None:
    """Takes over the weights, and leaves adapters and templates to learn. Earlier categories' get no gradient."""
    own = head.state_dict()
    for name, value in state.items():
        own[name][: len(value)] = value
    head.requires_grad_(False)
    for layer in head.modules():
        if isinstance(layer, AdaptedLinear):
            for parameter in (layer.down, layer.up, layer.shift):
                parameter.requires_grad_(True)
        elif isinstance(layer, Deformation) and layer.template is not None:
            layer.template.requires_grad_(True)
