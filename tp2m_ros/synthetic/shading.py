"""Lights a scene: sun with cast shadows, sky, reflections and dark creases."""

from dataclasses import dataclass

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


def _dot(a: Tensor, b: Tensor) -> Tensor:
    return (a * b).sum(dim=-1, keepdim=True)


def shade(scene: Scene, view: View, nearest: Tensor, nearness: Tensor, textures: Textures) -> Tensor:
    """(B, S, S, 3) linear light, from the result of `scene.rasterize(view, S)`."""
    count, device = len(nearest), nearest.device

    def rand(low: float, high: float, channels: int = 1) -> Tensor:
        return uniform(low, high, count, 1, 1, channels, device=device)

    materials, first_material = scene.bank.materials(scene.solids)
    finishes = Finishes.draw(materials, scene.stage.planes[..., 0].size, textures)
    hits = _trace(scene, view, nearest, nearness, first_material, len(materials))
    albedo = finishes.albedo(hits.material, hits.position, hits.flat_normal, textures)

    towards_camera = normalize(view.eye, dim=1)[:, None, None]
    sun = torch.cat([rand(-1, 1, 2), rand(0.25, 1.3)], dim=-1) + towards_camera * rand(0, 1.2)
    sun = normalize(torch.cat([sun[..., :2], sun[..., 2:].clamp(min=0.15)], dim=-1), dim=-1)
    sunlight = rand(0.05, 1.3) * rand(0.85, 1.15, 3) * _sunlit(scene, hits, sun[:, 0, 0])
    fill = normalize(towards_camera + rand(-1, 1, 3), dim=-1)
    ambient = rand(0.15, 0.6) * (1 + 0.5 * hits.normal[..., 2:]) + rand(0, 0.45) * _dot(hits.normal, fill).clamp(min=0)
    ambient = ambient * _openness(scene, hits)
    colour = albedo * (ambient + sunlight * _dot(hits.normal, sun).clamp(min=0) + finishes.glow[hits.material, None])

    gloss = finishes.gloss[hits.material, None]
    facing = -_dot(hits.direction, hits.normal)
    mirrored = hits.direction + 2 * facing * hits.normal
    picture = torch.randint(textures.count, (count, 1, 1), device=device).expand_as(nearest)
    around = textures.sample(picture, mirrored[..., 1:] * 0.8 + mirrored[..., :1] * 0.5)
    around = around * 0.8 + (mirrored[..., 2:] * 6 - 0.5).clamp(0, 1) * rand(0.2, 1.5)
    colour += gloss**2 * (0.07 + 0.4 * (1 - facing.abs()) ** 4) * around
    colour += gloss * sunlight * _dot(mirrored, sun).clamp(min=0) ** (4 + 60 * gloss) * 0.6

    haze = (hits.depth[..., None] / _FAR).sqrt() ** 3
    return torch.lerp(colour, _sky(hits.direction, picture, textures), haze)


def _trace(
    scene: Scene, view: View, nearest: Tensor, nearness: Tensor, first_material: Tensor, first_plane: int
) -> _Hits:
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
    normal, material = flat.clone(), plane + first_plane

    pixels = solid.flatten().nonzero()[:, 0]
    triangle = nearest.flatten()[pixels]
    flat.view(-1, 3)[pixels], normal.view(-1, 3)[pixels] = _normals(scene, triangle, position.view(-1, 3)[pixels])
    triangles = scene.triangles
    material.view(-1)[pixels] = (first_material[triangles.instance] + scene.bank.face_materials[triangles.face])[
        triangle
    ]
    side = torch.where(_dot(flat, rays) > 0, -1.0, 1.0)
    return _Hits(normalize(rays, dim=-1), depth, position, flat * side, normal * side, material, is_floor)


def _normals(scene: Scene, triangle: Tensor, position: Tensor) -> tuple[Tensor, Tensor]:
    """Flat and smooth normals at (N, 3) points of these triangles."""
    bank, triangles = scene.bank, scene.triangles
    flat = normalize(area_vectors(triangles.corners), dim=-1)
    linear = scene.world_from_solid[triangles.instance, None, :, :3]
    smooth = normalize(turned(linear, bank.normals[bank.faces[triangles.face]]), dim=-1)
    agreement = _dot(smooth, flat[:, None])
    smooth = torch.where(agreement.abs() > _CREASE_COSINE, smooth * agreement.sign(), flat[:, None])
    spokes = triangles.corners[triangle] - position[:, None]
    weights = torch.linalg.cross(spokes.roll(-1, dims=1), spokes.roll(1, dims=1)).norm(dim=-1, keepdim=True)
    return flat[triangle], normalize(((weights + 1e-12) * smooth[triangle]).sum(dim=1), dim=-1)


def _sunlit(scene: Scene, hits: _Hits, sun: Tensor) -> Tensor:
    """(B, S, S, 1): 0 in shadow. A few jittered looks at a shadow map give it a soft edge."""
    across = normalize(torch.linalg.cross(sun, sun.new_tensor([[0.01, 0, 1]])), dim=1)
    frame = torch.stack([across / _SHADOW_REACH, torch.linalg.cross(sun, across) / _SHADOW_REACH, sun], dim=1)
    images, lift = scene.images, sun.new_tensor([0, 0, 20])
    height = rasterize(turned(frame[images, None], scene.triangles.corners) + lift, images, len(sun), _SHADOW_SIZE)[1]
    points = turned(frame[:, None, None], hits.position + 0.03 * hits.flat_normal) + lift
    softness = uniform(0.002, 0.04, len(sun), 1, 1, 1, device=sun.device)
    lit = torch.zeros_like(hits.depth)
    for _ in range(3):
        taps = points[..., :2] + softness * torch.randn_like(points[..., :2])
        lit += grid_sample(height[:, None], taps, mode="nearest", align_corners=False)[:, 0] < points[..., 2].clamp(
            min=0.1
        )
    return avg_pool2d(lit[:, None] / 3, 3, 1, 1, count_include_pad=False)[:, 0, ..., None]


def _openness(scene: Scene, hits: _Hits) -> Tensor:
    """(B, S, S, 1) share of the sky's light: less under the subject, and just behind any nearer surface."""
    count, size, device = len(hits.depth), hits.depth.shape[1], hits.depth.device
    half = tensor(scene.stage.extents, device)[:, None, None, :2] / 2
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
    count, device = len(direction), direction.device
    blueness, brightness, cloudiness = torch.rand(3, count, 1, 1, 1, device=device)
    blue = torch.lerp(direction.new_tensor([0.8, 0.8, 0.82]), direction.new_tensor([0.12, 0.3, 0.8]), blueness)
    clouds = textures.sample(picture, direction[..., 1:] + direction[..., :1]).mean(dim=-1, keepdim=True)
    return torch.lerp(blue, torch.ones_like(blue), clouds * cloudiness**2) * (0.4 + 0.7 * brightness)
