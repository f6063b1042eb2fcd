"""Lights a scene: sun with cast shadows, sky, reflections and dark creases."""

from dataclasses import dataclass, replace

import torch
from torch import Tensor
from torch.nn.functional import avg_pool2d, grid_sample, interpolate, normalize

from tp2m_ros.synthetic.finishes import Finishes, Textures, uniform
from tp2m_ros.synthetic.raster import rasterize, turned
from tp2m_ros.synthetic.scene import Scene, View, tensor
from tp2m_ros.synthetic.surface import area_vectors

_FAR = 200.0
_SHADOW_SIZE = 160
_SHADOW_REACH = 1.3
# Keeps heights above the subject positive, as the rasteriser needs them.
_SHADOW_LIFT = 20.0
_CREASE_COSINE = 0.75


@dataclass(frozen=True)
class _Hits:
    """What each of (B, S, S) rays meets."""

    direction: Tensor
    depth: Tensor
    position: Tensor
    flat_normal: Tensor
    normal: Tensor
    material: Tensor
    is_floor: Tensor


@dataclass(frozen=True)
class _Sun:
    frame: Tensor
    """(B, 3, 3) from the world to the shadow map. The last row points at the sun."""
    heights: Tensor
    """(B, S, S) the shadow map."""

    @classmethod
    def draw(cls, scene: Scene, view: View) -> "_Sun":
        count, device = len(view.eye), view.eye.device
        anywhere = torch.cat([uniform(-1, 1, count, 2, device=device), uniform(0.25, 1.3, count, 1, device=device)], 1)
        towards = anywhere + normalize(view.eye, dim=1) * uniform(0, 1.2, count, 1, device=device)
        towards[:, 2].clamp_(min=0.15)
        towards = normalize(towards, dim=1)
        across = normalize(torch.linalg.cross(towards, towards.new_tensor([[0.01, 0, 1]])), dim=1) / _SHADOW_REACH
        frame, images = torch.stack([across, torch.linalg.cross(towards, across), towards], dim=1), scene.images
        corners = turned(frame[images, None], scene.triangles.corners)
        corners[..., 2] += _SHADOW_LIFT
        return cls(frame, rasterize(corners, images, count, _SHADOW_SIZE)[1])

    def reaches(self, hits: _Hits) -> Tensor:
        """(B, S, S, 1): 0 in shadow. A few jittered looks at the map give a shadow a soft edge."""
        points = turned(self.frame[:, None, None], hits.position + 0.03 * hits.flat_normal)
        height = (points[..., 2] + _SHADOW_LIFT).clamp(min=0.1)
        softness = uniform(0.002, 0.04, points.shape[0], 1, 1, 1, device=points.device)
        lit = torch.zeros_like(height)
        for _ in range(3):
            taps = points[..., :2] + softness * torch.randn_like(points[..., :2])
            lit = lit + (grid_sample(self.heights[:, None], taps, mode="nearest", align_corners=False)[:, 0] < height)
        return avg_pool2d(lit[:, None] / 3, 3, 1, 1, count_include_pad=False)[:, 0, ..., None]


def _dot(a: Tensor, b: Tensor) -> Tensor:
    return (a * b).sum(dim=-1, keepdim=True)


class Shader:
    def __init__(self, textures: Textures) -> None:
        self._textures = textures
        self._light, self._smooth_normals = _light, _smooth_normals

    def compile(self) -> None:
        """Fuses the work done for each pixel, which is otherwise bound by memory."""
        self._light = torch.compile(_light)
        self._smooth_normals = torch.compile(_smooth_normals, dynamic=True)

    def __call__(self, scene: Scene, view: View, nearest: Tensor, nearness: Tensor) -> Tensor:
        """(B, S, S, 3) linear light, from the result of `scene.rasterize(view, S)`."""
        materials, first_material = scene.bank.materials(scene.solids)
        finishes = Finishes.draw(materials, scene.stage.planes[..., 0].size, self._textures)
        hits = _trace(scene, view, nearest, nearness, len(materials))

        triangles, pixels = scene.triangles, (nearest >= 0).flatten().nonzero()[:, 0]
        triangle = nearest.flatten()[pixels]
        flat, at_corners = _triangle_normals(scene)
        position = hits.position.view(-1, 3)[pixels]
        hits.flat_normal.view(-1, 3)[pixels] = flat[triangle]
        hits.normal.view(-1, 3)[pixels] = self._smooth_normals(triangles.corners, at_corners, triangle, position)
        material = first_material[triangles.instance] + scene.bank.face_materials[triangles.face]
        hits.material.view(-1)[pixels] = material[triangle]
        extents = tensor(scene.stage.extents, nearest.device)
        return self._light(hits, finishes, self._textures, _Sun.draw(scene, view), view.eye, extents)


def _light(hits: _Hits, finishes: Finishes, textures: Textures, sun: _Sun, eye: Tensor, extents: Tensor) -> Tensor:
    count, device = eye.shape[0], eye.device

    def rand(low: float, high: float, channels: int = 1) -> Tensor:
        return uniform(low, high, count, 1, 1, channels, device=device)

    side = torch.where(_dot(hits.flat_normal, hits.direction) > 0, -1.0, 1.0)
    hits = replace(hits, flat_normal=side * hits.flat_normal, normal=side * hits.normal)
    albedo = finishes.albedo(hits.material, hits.position, hits.flat_normal, textures)
    sunlight, to_sun = rand(0.05, 1.3) * rand(0.85, 1.15, 3) * sun.reaches(hits), sun.frame[:, None, None, 2]
    fill = normalize(normalize(eye, dim=1)[:, None, None] + rand(-1, 1, 3), dim=-1)
    ambient = rand(0.15, 0.6) * (1 + 0.5 * hits.normal[..., 2:]) + rand(0, 0.45) * _dot(hits.normal, fill).clamp(min=0)
    ambient = ambient * _openness(hits, extents)
    colour = albedo * (ambient + sunlight * _dot(hits.normal, to_sun).clamp(min=0) + finishes.glow[hits.material, None])

    gloss = finishes.gloss[hits.material, None]
    facing = -_dot(hits.direction, hits.normal)
    mirrored = hits.direction + 2 * facing * hits.normal
    picture = torch.randint(textures.count, (count, 1, 1), device=device).expand_as(hits.material)
    around = textures.sample(picture, mirrored[..., 1:] * 0.8 + mirrored[..., :1] * 0.5)
    around = around * 0.8 + (mirrored[..., 2:] * 6 - 0.5).clamp(0, 1) * rand(0.2, 1.5)
    colour += gloss**2 * (0.07 + 0.4 * (1 - facing.abs()) ** 4) * around
    colour += gloss * sunlight * _dot(mirrored, to_sun).clamp(min=0) ** (4 + 60 * gloss) * 0.6

    haze = (hits.depth[..., None] / _FAR).sqrt() ** 3
    return torch.lerp(colour, _sky(hits.direction, picture, textures), haze)


def _trace(scene: Scene, view: View, nearest: Tensor, nearness: Tensor, first_plane: int) -> _Hits:
    """The hits, with a floor's or wall's normal and material where a solid's are yet to be put."""
    count, size = nearest.shape[:2]
    rays, eye = view.rays(size), view.eye[:, None, None]
    planes = tensor(scene.stage.planes, rays.device)
    depth, plane = torch.full_like(nearness, _FAR), torch.zeros_like(nearest)
    for index, row in enumerate(planes[:, None, None].unbind(3)):
        reach = ((row[..., 3:4] - _dot(eye, row[..., :3])) / _dot(rays, row[..., :3]))[..., 0]
        met = (reach > 0) & (reach < depth) & (eye[..., 2] + reach * rays[..., 2] < row[..., 4])
        depth, plane = torch.where(met, reach, depth), plane.masked_fill(met, index)
    # Solids always win over walls, so that what a mask says is visible is.
    solid = nearest >= 0
    is_floor = (plane == 0) & ~solid
    plane += planes.shape[1] * torch.arange(count, device=rays.device)[:, None, None]
    depth = torch.where(solid, 1 / nearness, depth).clamp(max=_FAR)
    position = torch.addcmul(eye, rays, depth[..., None])
    flat = planes.flatten(0, 1)[:, :3][plane]
    return _Hits(normalize(rays, dim=-1), depth, position, flat, flat.clone(), plane + first_plane, is_floor)


def _triangle_normals(scene: Scene) -> tuple[Tensor, Tensor]:
    """Each triangle's (T, 3) own normal, and the (T, 3, 3) ones at its corners."""
    bank, triangles = scene.bank, scene.triangles
    flat = normalize(area_vectors(triangles.corners), dim=-1)
    linear = scene.world_from_solid[triangles.instance, None, :, :3]
    smooth = normalize(turned(linear, bank.normals[bank.faces[triangles.face]]), dim=-1)
    agreement = _dot(smooth, flat[:, None])
    return flat, torch.where(agreement.abs() > _CREASE_COSINE, smooth * agreement.sign(), flat[:, None])


def _smooth_normals(corners: Tensor, at_corners: Tensor, triangle: Tensor, position: Tensor) -> Tensor:
    """Normals at (N, 3) points within these (N,) triangles."""
    spokes = corners[triangle] - position[:, None]
    weights = torch.linalg.cross(spokes.roll(-1, dims=1), spokes.roll(1, dims=1)).norm(dim=-1, keepdim=True)
    return normalize(((weights + 1e-12) * at_corners[triangle]).sum(dim=1), dim=-1)


def _openness(hits: _Hits, extents: Tensor) -> Tensor:
    """(B, S, S, 1) share of the sky's light: less under the subject, and just behind any nearer surface."""
    count, size, device = hits.depth.shape[0], hits.depth.shape[1], hits.depth.device
    half = extents[:, None, None, :2] / 2
    beyond = (hits.position[..., :2].abs() - 0.85 * half).clamp(min=0).norm(dim=-1)
    under = hits.is_floor * (-beyond / 0.05).exp() * uniform(0.1, 0.9, count, 1, 1, device=device)
    around = interpolate(
        avg_pool2d(avg_pool2d(1 / hits.depth[:, None], 4), 5, 1, 2, count_include_pad=False), size, mode="bilinear"
    )
    behind = hits.depth - 1 / around[:, 0]
    recess = (
        (behind / 0.06).clamp(0, 1) * (-behind.clamp(min=0) / 0.4).exp() * uniform(0.2, 0.8, count, 1, 1, device=device)
    )
    return ((1 - under) * (1 - recess))[..., None]


def _sky(direction: Tensor, picture: Tensor, textures: Textures) -> Tensor:
    count, device = direction.shape[0], direction.device
    blueness, brightness, cloudiness = torch.rand(3, count, 1, 1, 1, device=device)
    blue = torch.lerp(direction.new_tensor([0.8, 0.8, 0.82]), direction.new_tensor([0.12, 0.3, 0.8]), blueness)
    clouds = textures.sample(picture, direction[..., 1:] + direction[..., :1]).mean(dim=-1, keepdim=True)
    return torch.lerp(blue, torch.ones_like(blue), clouds * cloudiness**2) * (0.4 + 0.7 * brightness)
