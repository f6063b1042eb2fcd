"""What trimesh misreads in the text formats: a file that is cut short, and some ways to save one."""

import re
from codecs import BOM_UTF8
from pathlib import Path

from tp2m_ros.errors import InputError

# Modellers leave loose vertices behind, so only a long tail of them shows a cut. With no last newline, fewer do.
_MOST_TAIL, _MOST_SHARE = 7, 0.05
_MOST_UNENDED_TAIL = 2
_ASCII_PLY = re.compile(rb"format\s+ascii")
_OBJ_FEWEST_VALUES = {b"v": 3, b"vn": 3, b"vt": 1, b"f": 3}
_OBJ_LISTS = (b"v", b"vt", b"vn")
_OBJ_ELEMENTS = (b"f", b"l", b"p")


def checked_content(path: Path) -> bytes:
    """The file's bytes, in a form that trimesh reads rightly."""
    # A byte-order mark would hide the first line.
    content, suffix = path.read_bytes().removeprefix(BOM_UTF8), path.suffix.lower()
    sign = None
    if suffix == ".obj":
        sign = _obj_cut(content := _plain_obj(content))
    elif suffix == ".ply":
        sign = _ply_cut(content := _plain_ply(content))
    elif suffix == ".stl":
        sign = _stl_cut(content)
    if sign:
        raise InputError(f"{path} is cut short: {sign}")
    return content


def _plain_ply(content: bytes) -> bytes:
    """trimesh fails on a comment that is not UTF-8, and takes a blank line for a row."""
    header, mark, body = content.partition(b"end_header")
    if _ASCII_PLY.search(header):
        body = re.sub(rb"\n\s+", b"\n", body)
    return header.decode(errors="replace").encode() + mark + body


def _ply_cut(content: bytes) -> str | None:
    header, _, body = content.partition(b"end_header")
    if not _ASCII_PLY.search(header):
        return None  # trimesh checks a binary file's length.
    rows = body.strip().splitlines()
    promised = sum(int(count) for count in re.findall(rb"^\s*element\s+\S+\s+(\d+)", header, re.MULTILINE))
    if len(rows) < promised:
        return f"its header counts {promised:,} rows, and it has {len(rows):,}."
    ends_with_faces = re.search(rb"element\s+face\s+[1-9]\d*\s+property\s+list\s(?!.*element)", header, re.DOTALL)
    if ends_with_faces and len(values := rows[promised - 1].split()) <= int(values[0]):
        return "its last face lacks a corner."
    return None


def _stl_cut(content: bytes) -> str | None:
    # A binary file's header may begin with "solid" too.
    if not re.match(rb"\s*solid.*\s+facet\s", content, re.IGNORECASE):
        return None
    marks = re.findall(rb"(endsolid|solid)[^\r\n]*", content.lower())
    return None if marks[-1] == b"endsolid" else "its last solid has no endsolid."


def _plain_obj(content: bytes) -> bytes:
    """One statement a line, with single spaces and absolute indices.

    trimesh passes over a line that is indented or has a tab. It counts a negative index back from the file's last
    vertex, where the format counts from the last one so far.
    """
    lines, counts = [], dict.fromkeys(_OBJ_LISTS, 0)
    for line in re.split(rb"\r\n?|\n", re.sub(rb"\\\r?\n", b" ", content)):
        keyword, *values = line.partition(b"#")[0].split() or [b""]
        if keyword in counts:
            counts[keyword] += 1
        elif keyword not in _OBJ_ELEMENTS:
            lines.append(line.strip())  # A name may hold spaces and #.
            continue
        elif b"-" in line:
            values = [_absolute(corner, counts) for corner in values]
        lines.append(b" ".join([keyword, *values]))
    return b"\n".join(lines)


def _absolute(corner: bytes, counts: dict[bytes, int]) -> bytes:
    pairs = zip(corner.split(b"/"), counts.values(), strict=False)
    return b"/".join(b"%d" % (count + 1 + int(index)) if index.startswith(b"-") else index for index, count in pairs)


def _obj_cut(content: bytes) -> str | None:
    """OBJ has no counts and no end mark, and a whole file may lack its last newline."""
    keyword, *values = content.rpartition(b"\n")[2].split() or [b""]
    corner_forms = {re.sub(rb"\d+", b"0", corner) for corner in values} if keyword == b"f" else set()
    # Some exporters write each loose edge as a face of two corners.
    is_edge = keyword == b"f" and len(values) == 2 and re.search(rb"\nf \S+ \S+\n", content)
    if (len(values) < _OBJ_FEWEST_VALUES.get(keyword, 0) and not is_edge) or len(corner_forms) > 1:
        return "it ends in the middle of a line."
    elements = b" ".join(re.findall(rb"^(?:f|l|p|curv \S+ \S+|surf(?: \S+){4})( .*)", content, re.MULTILINE))
    used = {int(index) for index in re.findall(rb" (\d+)", elements)}
    if not used:
        return None  # A cloud of points is refused for having no triangles.
    count = len(re.findall(rb"^v ", content, re.MULTILINE))
    loose, tail = count - len(used), count - max(used)
    if keyword in _OBJ_FEWEST_VALUES and (tail > _MOST_UNENDED_TAIL or loose > max(_MOST_TAIL, _MOST_SHARE * count)):
        return f"no face uses {loose:,} of its vertices, and its last line has no newline. If it is whole, add one."
    if tail > max(_MOST_TAIL, _MOST_SHARE * count):
        return f"no face uses its last {tail:,} vertices. If it is whole, delete those."
    return None
