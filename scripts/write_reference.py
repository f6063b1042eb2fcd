"""Rewrites the parameter file, and the parameter tables of docs/nodes.md, from `tp2m_ros/config.py`."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

from tp2m_ros.config import NODE_SETTINGS
from tp2m_ros.settings import Setting

ROOT = Path(__file__).parents[1]
PARAMETER_FILE = ROOT / "config" / "perception.yaml"
PAGE = ROOT / "docs" / "nodes.md"
_HEADING = (
    "# Every parameter at its default. Copy this file, and launch with params_file:=YOUR_COPY.",
    '# Quote the items of a list, as in ["chair=0.5,0.5,0.9"]. ROS cannot type an empty list, so [""] stands for one.',
    "/**:",
    "  ros__parameters:",
)
_TABLE = re.compile(r"(<!-- parameters of (\w+) -->\n)(?:\|.*\n)*")


def parameter_file() -> str:
    launch = ElementTree.parse(ROOT / "launch" / "camera.launch.xml")
    arguments = {each.get("name") for each in launch.iter("param")}
    lines = list(_HEADING)
    for each in _declared("perception_node"):
        allowed = f" Allowed: {_allowed(each)}." if _allowed(each) else ""
        entry = f"{each.name}: {_default(each)}"
        lines.append(f"    # {each.description}{allowed}")
        if each.name in arguments:
            entry = f"# {entry}  # Set here, it wins over the launch argument."
        lines.append(f"    {entry}")
    return "\n".join([*lines, ""])


def page() -> str:
    return _TABLE.sub(lambda found: found[1] + _table(found[2]), PAGE.read_text("utf-8"))


def _table(node: str) -> str:
    rows = [("Parameter", "Default", "Allowed", "Live", "Meaning"), ("---",) * 5]
    for each in _declared(node):
        live = "yes" if each.live else ""
        rows.append((f"`{each.name}`", f"`{_default(each)}`", _allowed(each), live, each.description))
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def _declared(node: str) -> list[Setting]:
    return [each for group in NODE_SETTINGS[node] for each in group.declared()]


def _default(setting: Setting) -> str:
    return json.dumps([""] if setting.default == () else setting.default)


def _allowed(setting: Setting) -> str:
    return "{:g} to {:g}".format(*setting.limits) if setting.limits else ", ".join(setting.choices)


if __name__ == "__main__":
    PARAMETER_FILE.write_text(parameter_file(), "utf-8")
    PAGE.write_text(page(), "utf-8")
