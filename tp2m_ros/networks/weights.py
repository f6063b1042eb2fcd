"""The names under which weights are stored."""

from collections.abc import Mapping

from torch import Tensor, nn

_BACKBONE = "backbone."


def stored_state(trained: nn.Module) -> dict[str, Tensor]:
    state = trained.state_dict()
    return {stored: state[name] for stored, name in _names(trained).items()}


def load_stored_state(trained: nn.Module, state: Mapping[str, Tensor]) -> None:
    names = _names(trained)
    trained.load_state_dict({names.get(stored, stored): value for stored, value in state.items()})


def _names(trained: nn.Module) -> dict[str, str]:
    """Own names by stored ones. A backbone's are numbered, since `transformers` renames its layers now and then."""
    names = list(trained.state_dict())
    numbered = {f"{_BACKBONE}{i}": name for i, name in enumerate(n for n in names if n.startswith(_BACKBONE))}
    return numbered | {name: name for name in names if not name.startswith(_BACKBONE)}
