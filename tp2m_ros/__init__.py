"""Class, metric pose, wireframe and mesh of every object in a colour image."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tp2m_ros.config import TrackerConfig as TrackerConfig
    from tp2m_ros.errors import InputError as InputError
    from tp2m_ros.geometry.camera import Camera as Camera
    from tp2m_ros.perception.objects import Detection as Detection
    from tp2m_ros.perception.objects import Frame as Frame
    from tp2m_ros.perception.objects import PerceivedObject as PerceivedObject
    from tp2m_ros.perception.pipeline import Pipeline as Pipeline
    from tp2m_ros.perception.track import Tracker as Tracker

# Imported on first use, so that `tp2m --help` does not wait for the numerical libraries.
_HOMES = {
    "Camera": "geometry.camera",
    "Detection": "perception.objects",
    "Frame": "perception.objects",
    "InputError": "errors",
    "PerceivedObject": "perception.objects",
    "Pipeline": "perception.pipeline",
    "Tracker": "perception.track",
    "TrackerConfig": "config",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
