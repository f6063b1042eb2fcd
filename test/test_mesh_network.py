"""The fast forms of T-Pixel2Mesh's layers against the paper's equations, written out literally."""

import numpy as np
import pytest
import torch
import trimesh
from torch.nn.functional import grid_sample

from tp2m_ros.geometry.ellipsoid import sphere, topology
from tp2m_ros.networks.architectures import MeshSpec
from tp2m_ros.networks.layers import SelfAttention
from tp2m_ros.networks.mesh import MeshHead
from tp2m_ros.networks.mesh_blocks import GraphConvolution, Unpool, VectorAttention, nearest_neighbours
from tp2m_ros.networks.mesh_sight import PixelAligned, Sight, projected


@pytest.fixture(autouse=True)
def seeded_without_gradients():
    torch.manual_seed(0)
    with torch.no_grad():
        yield


def test_unpooling_gives_the_papers_vertex_counts_and_a_closed_outward_surface():
    vertices = torch.tensor(sphere())[None]
    for level, count in enumerate((156, 618, 2466, 9858)):
        mesh = trimesh.Trimesh(vertices[0].numpy(), topology(level).faces, process=False)
        assert (len(mesh.vertices), mesh.euler_number) == (count, 2)
        assert mesh.is_watertight and mesh.is_winding_consistent
        assert (np.sum(mesh.face_normals * mesh.triangles_center, axis=1) > 0.9).all()
        vertices = Unpool(level)(vertices)


def test_folded_features_equal_a_linear_layer_over_the_papers_concatenated_ones():
    channels, sizes = (256, 512, 1024, 2048), (56, 28, 14, 14)
    maps = [torch.randn(2, count, size, size) for count, size in zip(channels, sizes, strict=True)]
    uv = torch.rand(2, 156, 2) * 2.4 - 1.2
    layer = PixelAligned(channels, 32)

    pooled = torch.cat([grid_sample(each, uv[:, None], align_corners=False)[:, :, 0].mT for each in maps], dim=2)
    assert pooled.shape[2] + 3 == 3843
    literal = pooled @ torch.cat([part.weight for part in layer.narrow], dim=1).T
    torch.testing.assert_close(Sight(layer(maps), None, None).read(uv), literal, atol=1e-4, rtol=1e-4)


def test_self_attention_is_equation_1():
    layer, tokens = SelfAttention(64), torch.randn(1, 205, 64)
    query, key, value = layer.query_key_value(layer.norm(tokens[0])).chunk(3, dim=1)
    heads = [
        torch.softmax(query[:, h] @ key[:, h].T / 32**0.5, dim=1) @ value[:, h] for h in (slice(0, 32), slice(32, 64))
    ]
    torch.testing.assert_close(layer(tokens)[0], tokens[0] + layer.out(torch.cat(heads, dim=1)))


def test_graph_convolution_is_equation_2_averaged_over_neighbours():
    layer, features, faces = GraphConvolution(8, level=0), torch.randn(156, 8), topology(0).faces
    result = layer(features[None])[0]
    for i in range(156):
        around = set(faces[(faces == i).any(axis=1)].ravel()) - {i}
        expected = layer.own(features[i]) + sum(layer.neighbours(features[j]) for j in around) / len(around)
        torch.testing.assert_close(result[i], expected)


@pytest.mark.parametrize("k", [16, 64])
def test_vector_attention_is_equation_3(k):
    layer, features, positions = VectorAttention(12, 8), torch.randn(2, 90, 12), torch.rand(2, 90, 3) - 0.5
    result = layer(features, positions, nearest_neighbours(positions, k))
    for x, c, before, after in zip(layer.norm(features), positions, features, result, strict=True):
        key, value = layer.key_value(x).chunk(2, dim=1)
        for i in range(len(x)):
            near = (c - c[i]).norm(dim=1).argsort()[:k]
            delta = layer.theta(16 * (c[i] - c[near]))
            z = (layer.gamma(layer.query(x[i]) - key[near] + delta).softmax(dim=0) * (value[near] + delta)).sum(dim=0)
            torch.testing.assert_close(after[i], before[i] + layer.out(z))


def random_inputs(batch):
    projection = torch.tensor([[0, 1.5, 0, 0.1], [0, 0, -1.5, -0.1], [-0.3, 0, 0, 1]]).repeat(batch, 1, 1)
    images = torch.randint(256, (batch, 224, 224, 3), dtype=torch.uint8)
    maps = [torch.randn(batch, 24, 16, 16) for _ in range(4)]
    return maps, images, projection, torch.rand(batch, 3) + 0.2, torch.eye(3)[:batch]


def test_the_whole_folded_network_equals_one_that_samples_the_wide_maps_first(monkeypatch):
    head, inputs = MeshHead(MeshSpec(), (24,) * 4, 3).eval(), random_inputs(1)
    for stage in (*head.coarse, *head.fine):
        stage.offset.weight.normal_(std=0.03)
    folded = head(*inputs).stages

    class Wide(list):
        pass

    def keep_wide(self, maps, fold=PixelAligned.forward):
        result = Wide(fold(self, maps))
        result.maps, result.weight = maps, torch.cat([part.weight for part in self.narrow], dim=1)
        return result

    def read_wide(sight, uv):
        wide = sight.maps
        pooled = [grid_sample(each, uv[:, None], align_corners=False)[:, :, 0].mT for each in wide.maps]
        return torch.cat(pooled, dim=2) @ wide.weight.T

    monkeypatch.setattr(PixelAligned, "forward", keep_wide)
    monkeypatch.setattr(Sight, "read", read_wide)
    literal = head(*inputs).stages
    assert [len(stage[0]) for stage in folded] == [156, 156, 156, 618, 618, 2466, 9858]
    assert (folded[1] - folded[0]).abs().mean() > 0.01
    for fast, slow in zip(folded, literal, strict=True):
        # Rounding swaps a few tied neighbours, and moves those vertices a little more.
        assert (fast - slow).abs().mean() < 2e-5 and (fast - slow).abs().max() < 5e-3


def test_the_fine_stages_read_the_chosen_crop_alone_and_start_from_the_mean_of_all():
    head, inputs = MeshHead(MeshSpec(), (24,) * 4, 3).eval(), random_inputs(3)
    for stage in head.coarse:
        stage.offset.weight.normal_(std=0.03)
    stages = head(*inputs, choose=lambda coarse: torch.tensor([2])).stages
    torch.testing.assert_close(stages[-1][0, :156], stages[2].mean(dim=0))

    head.fine[0].offset.weight.normal_(std=0.03)
    meshes = []
    for blanked in (None, 0, 2):  # The coarse stages read only the backbone's maps.
        if blanked is not None:
            inputs[1][blanked] = 0
        meshes.append(head(*inputs, choose=lambda coarse: torch.tensor([2])).stages[-1])
    assert torch.equal(meshes[0], meshes[1]) and not torch.equal(meshes[1], meshes[2])


def test_unprojecting_then_projecting_returns_the_same_crop_coordinates():
    sight, uv = Sight([], random_inputs(1)[2], None), torch.rand(20, 2) * 2 - 1
    torch.testing.assert_close(projected(sight.unproject(uv), sight.projection)[0], uv)
