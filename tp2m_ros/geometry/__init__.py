"""Cameras, crops, rotations, transforms and meshes."""
