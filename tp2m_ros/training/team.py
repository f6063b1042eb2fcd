"""The processes that train one model together under `torchrun`. A process on its own is a team of one."""

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, TypeVar

import torch
from torch import Tensor, distributed

T = TypeVar("T")


@contextmanager
def joined() -> Iterator[torch.device]:
    """Meets the others, if `torchrun` started any, and gives this process's device."""
    device = torch.device("cpu")
    if torch.cuda.is_available():
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(device)
    meeting = distributed.is_torchelastic_launched() and not distributed.is_initialized()
    if meeting:
        distributed.init_process_group("cpu:gloo,cuda:nccl" if device.type == "cuda" else "gloo")
    try:
        yield device
    finally:
        if meeting:
            distributed.destroy_process_group()


def size() -> int:
    return distributed.get_world_size() if distributed.is_initialized() else 1


def rank() -> int:
    """Known before the team has met."""
    return int(os.environ["RANK"]) if distributed.is_torchelastic_launched() else 0


def leads() -> bool:
    """Only the leader touches the model's folder, so machines need not share one."""
    return rank() == 0


def from_leader(make: Callable[[], T]) -> T:
    """Runs `make` on the leader, and gives everyone its result."""
    box: list[Any] = [make() if leads() else None]
    if size() > 1:
        distributed.broadcast_object_list(box, device=torch.device("cpu"))
    result: T = box[0]
    return result


def average(tensors: Sequence[Tensor]) -> None:
    """Replaces each by its mean over the team."""
    if size() > 1:
        flat = torch.cat([each.flatten() for each in tensors]) / size()
        distributed.all_reduce(flat)
        for each, mean in zip(tensors, flat.split([each.numel() for each in tensors]), strict=True):
            each.copy_(mean.view_as(each))
