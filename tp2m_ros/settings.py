"""How a setting is declared and checked. `config.py` holds the declarations."""

import math
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from numbers import Real
from typing import Any, TypeVar

from tp2m_ros.errors import InputError

T = TypeVar("T")
S = TypeVar("S", bound="Settings")


@dataclass(frozen=True)
class Setting:
    """One declaration. Its type is its default's: bool, int, float, str, or a tuple of strings."""

    name: str
    default: Any
    description: str
    limits: tuple[float, float] | None
    """Least and greatest value, both allowed."""
    choices: tuple[str, ...]
    live: bool
    """Whether it may change while a node runs."""

    def checked(self, value: Any) -> Any:
        """`value` in this setting's type."""
        value = self._converted(value)
        if self.limits and not self.limits[0] <= value <= self.limits[1]:
            raise InputError(f"{self.name} must be from {self.limits[0]:g} to {self.limits[1]:g}, not {value:g}")
        if self.choices and value not in self.choices:
            raise InputError(f"{self.name} must be one of {', '.join(self.choices)}, not {value!r}")
        return value

    def _converted(self, value: Any) -> Any:
        kind = type(self.default)
        if kind in (int, float):
            is_number = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
            if is_number and (kind is float or value == int(value)):
                return kind(value)
        elif kind is tuple:
            if isinstance(value, list | tuple) and all(isinstance(item, str) for item in value):
                # A ROS parameter file cannot hold an empty list, so [""] stands for one.
                return tuple(item for item in value if item)
        elif isinstance(value, kind):
            return value
        elif kind is str and isinstance(value, os.PathLike):
            return os.fsdecode(value)
        raise InputError(f"{self.name} must be {_KIND_NAMES[kind]}, not {value!r}")


_KIND_NAMES = {bool: "true or false", int: "a whole number", float: "a number", str: "text", tuple: "a list of texts"}


def setting(
    default: T,
    description: str,
    limits: tuple[float, float] | None = None,
    *,
    choices: tuple[str, ...] = (),
    live: bool = True,
) -> T:
    """Declare a field of a `Settings` class. The arguments are `Setting`'s."""
    metadata = {"description": description, "limits": limits, "choices": choices, "live": live}
    return field(default=default, metadata=metadata)


@dataclass(frozen=True)
class Settings:
    """A group of settings, each declared by `setting` and checked on construction."""

    def __post_init__(self) -> None:
        for declared in self.declared():
            object.__setattr__(self, declared.name, declared.checked(getattr(self, declared.name)))

    @classmethod
    def declared(cls) -> list[Setting]:
        return [Setting(each.name, each.default, **each.metadata) for each in fields(cls)]

    @classmethod
    def from_mapping(cls: type[S], values: Mapping[str, Any]) -> S:
        """The defaults with `values` over them. A name that is no setting is an error."""
        return cls().changed(values)

    def changed(self: S, values: Mapping[str, Any]) -> S:
        refuse_unknown(values, [each.name for each in fields(self)])
        return replace(self, **values)


def refuse_unknown(names: Iterable[str], known: Iterable[str], noun: str = "setting") -> None:
    """Raise for the first of `names` that is not `known`, suggesting the nearest that is."""
    known = list(known)
    for name in names:
        if name not in known:
            nearest = get_close_matches(str(name), known, n=1)
            advice = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(known)}"
            raise InputError(f"unknown {noun} {name!r}: {advice}")
