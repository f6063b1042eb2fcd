"""Groups of settings as a node's ROS parameters."""

from collections.abc import Callable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, TypeVar, cast

from rcl_interfaces.msg import FloatingPointRange, IntegerRange, ParameterDescriptor, SetParametersResult
from rclpy.node import Node
from rclpy.parameter import Parameter

from tp2m_ros.config import NODE_SETTINGS
from tp2m_ros.errors import InputError
from tp2m_ros.settings import Setting, Settings, refuse_unknown

S = TypeVar("S", bound=Settings)

_ROS_OWN = ("use_sim_time", "start_type_description_service", "qos_overrides.")
_OF_ANY_NODE = {each.name for groups in NODE_SETTINGS.values() for group in groups for each in group.declared()}
_NEAR_MISS = 0.75
_NOT_LIVE = "changes only while the node is unconfigured"


class Parameters:
    """A node's current settings."""

    def __init__(self, node: Node, groups: Sequence[type[Settings]]) -> None:
        self.locked = False
        """While set, only live settings may change."""
        self.check: Callable[[Settings], None] = lambda _: None
        """Raises `InputError` to refuse a changed group."""
        self._declared = {each.name: each for group in groups for each in group.declared()}
        # rclpy's one public way to list what was given, declaring it all, fails on an empty list, which has no value.
        # This attribute is the same in Humble, Jazzy and Rolling.
        given: dict[str, Any] = {
            name: [] if parameter.value is None else parameter.value
            for name, parameter in node._parameter_overrides.items()
            if not name.startswith(_ROS_OWN)
        }
        # A file that a whole robot shares holds other nodes' parameters too. A near miss is a mistake, though.
        strangers = sorted(given.keys() - _OF_ANY_NODE)
        misspelt = [name for name in strangers if get_close_matches(name, self._declared, cutoff=_NEAR_MISS)]
        refuse_unknown(misspelt, self._declared, "parameter")
        if strangers:
            node.get_logger().warning(f"Ignoring unknown parameters: {', '.join(strangers)}.")
        self._groups = {group: _changed(group(), given) for group in groups}
        for group in self._groups.values():
            for each in group.declared():
                value = getattr(group, each.name)
                # An empty list has no type in ROS.
                value = (list(value) or [""]) if isinstance(value, tuple) else value
                node.declare_parameter(each.name, value, _descriptor(each), ignore_override=True)
        node.add_on_set_parameters_callback(self._on_set)

    def __getitem__(self, group: type[S]) -> S:
        return cast(S, self._groups[group])

    def _on_set(self, parameters: list[Parameter]) -> SetParametersResult:
        values = {each.name: each.value for each in parameters if each.name in self._declared}
        try:
            groups = {kind: _changed(group, values) for kind, group in self._groups.items()}
            for kind, group in groups.items():
                self._check_change(self._groups[kind], group)
        except InputError as error:
            return SetParametersResult(successful=False, reason=str(error))
        self._groups = groups
        return SetParametersResult(successful=True)

    def _check_change(self, old: Settings, new: Settings) -> None:
        for each in new.declared():
            if self.locked and not each.live and getattr(new, each.name) != getattr(old, each.name):
                raise InputError(f"{each.name} {_NOT_LIVE}")
        if new != old:
            self.check(new)


def _changed(group: Settings, values: Mapping[str, Any]) -> Settings:
    return group.changed({each.name: values[each.name] for each in group.declared() if each.name in values})


def _descriptor(declared: Setting) -> ParameterDescriptor:
    constraints = [f"one of {', '.join(declared.choices)}"] if declared.choices else []
    constraints += [] if declared.live else [_NOT_LIVE]
    # ROS's own typing would refuse `1` for a float, so the setting checks the type instead.
    descriptor = ParameterDescriptor(
        description=declared.description, additional_constraints="; ".join(constraints), dynamic_typing=True
    )
    if declared.limits and isinstance(declared.default, float):
        low, high = map(float, declared.limits)
        descriptor.floating_point_range = [FloatingPointRange(from_value=low, to_value=high)]
    elif declared.limits:
        low, high = map(int, declared.limits)
        descriptor.integer_range = [IntegerRange(from_value=low, to_value=high, step=1)]
    return descriptor
