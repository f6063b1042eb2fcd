"""Simple meshes for the tests of added categories, in metres with x front and z up."""

import trimesh


def boxes(*bounds):
    return trimesh.util.concatenate([trimesh.creation.box(bounds=each) for each in bounds])


def cart(length=1.0, width=0.6, height=0.9):
    """A deck with a tall board at its back."""
    return boxes([(0, 0, 0), (length, width, 0.25)], [(-0.05, 0, 0), (0.01, width, height)])


def write_carts(folder, count=4):
    folder.mkdir()
    for index in range(count):
        cart(1 + 0.1 * index, 0.7 - 0.05 * index).export(folder / f"cart{index}.stl")
    return folder
