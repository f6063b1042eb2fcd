import gc
import logging
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import torch
from toy_network import Toy, toy_graph, toy_inputs

from tp2m_ros.engines import backends, open_vino
from tp2m_ros.engines.backends import BACKENDS, ENGINE_CLASSES, choose_backend, load_engine, why_unusable
from tp2m_ros.engines.export import with_parameters_in
from tp2m_ros.errors import BackendError, InputError
from tp2m_ros.networks.graph import Graph

RELATIVE_ERRORS = {"tensorrt": 5e-3, "cuda": 5e-3, "openvino": 3e-2, "onnxruntime": 1e-5, "torch": 1e-3}
# It ends the process before anything unwanted can run, so that even a failing test reports to nobody.
WATCHED_RUN = """
import os, sys

def watch(event, details):
    module = details[0].partition(".")[0] if event == "import" else None
    reports = module == "onnxruntime" and os.environ.get("ORT_DISABLE_TELEMETRY") != "1"
    if reports or module in ("torch", "transformers", "openvino_telemetry") or event == "socket.connect":
        print("unwanted:", event, details[0], file=sys.stderr, flush=True)
        os._exit(1)

sys.addaudithook(watch)
import numpy as np
import tp2m_ros.perception.detect
from tp2m_ros.engines.backends import load_engine
from tp2m_ros.networks.graph import Graph
example = lambda n: (np.zeros((n, 16, 16, 3), np.uint8), np.zeros((n, 20, 2), np.float32))
graph = Graph("toy", "1", None, example, ("images", "points"), ("maps", "features"), (1, 4))
print(load_engine(graph, sys.argv[1])(*example(2))[1].shape)
"""


@pytest.fixture(scope="module", autouse=True)
def cache(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TP2M_CACHE", str(folder))
        yield folder


@pytest.fixture(scope="module", params=ENGINE_CLASSES)
def engine(request):
    if reason := why_unusable(request.param):
        pytest.skip(reason)
    load_engine(toy_graph(), request.param)
    return load_engine(toy_graph(), request.param)


@pytest.fixture
def only(monkeypatch):
    """Pretends that the named backends are the ones that run."""

    def pretend(*usable):
        monkeypatch.setattr(backends, "why_unusable", lambda name: None if name in usable else "it is switched off")

    choose_backend.cache_clear()
    yield pretend
    choose_backend.cache_clear()


class WrongWhenExported(Toy):
    def forward(self, images, points):
        maps, features = super().forward(images, points)
        return maps, -features if torch.onnx.is_in_onnx_export() else features


@pytest.mark.parametrize("count", [1, 2, 4, 5, 11])
def test_any_batch_equals_the_module(engine, count):
    inputs = toy_inputs(count, seed=count)
    with torch.no_grad():
        expected = Toy()(*map(torch.tensor, inputs))
    for ours, theirs in zip(engine(*inputs), expected, strict=True):
        assert ours.dtype == np.float32
        np.testing.assert_allclose(ours, theirs, atol=RELATIVE_ERRORS[engine.backend] * float(theirs.abs().max()))


def test_an_empty_batch_gives_empty_outputs(engine):
    assert [output.shape for output in engine(*toy_inputs(0))] == [(0, 8, 4, 4), (0, 3, 8)]


def test_doubles_and_views_are_accepted(engine):
    images, points = toy_inputs(2)
    ours = engine(images[..., ::-1], points.astype(np.float64))
    np.testing.assert_array_equal(ours[1], engine(images[..., ::-1].copy(), points)[1])


def test_wrong_shapes_and_types_are_refused(engine):
    images, points = toy_inputs(2)
    with pytest.raises(ValueError, match="takes the shapes"):
        engine(images, points[:1])
    with pytest.raises(TypeError):
        engine(images / 255, points)


def test_threads_share_an_engine_and_keep_their_results(engine):
    batches = [toy_inputs(3, seed) for seed in range(40)]
    expected = [engine(*batch)[1].copy() for batch in batches]
    with ThreadPoolExecutor(4) as pool:
        np.testing.assert_array_equal(list(pool.map(lambda batch: engine(*batch)[1], batches)), expected)


@pytest.mark.parametrize("count", [2, 3, 7])
def test_rows_side_by_side_equal_rows_in_turn(monkeypatch, count):
    if reason := why_unusable("openvino"):
        pytest.skip(reason)
    engines = []
    for threads in ("1", "2"):
        monkeypatch.setenv("OMP_NUM_THREADS", threads)
        engines.append(load_engine(toy_graph(), "openvino"))
    assert [engine._most_rows for engine in engines] == [1, 4]
    in_turn, side_by_side = (engine(*toy_inputs(count)) for engine in engines)
    engines[1](*toy_inputs(count, seed=1))
    for ours, expected in zip(side_by_side, in_turn, strict=True):
        np.testing.assert_allclose(ours, expected, rtol=1e-5)


@pytest.mark.parametrize("backend", ["onnxruntime", "openvino"])
def test_a_cached_cpu_engine_needs_no_torch_and_reports_to_nobody(backend, tmp_path):
    if reason := why_unusable(backend):
        pytest.skip(reason)
    load_engine(toy_graph(), backend)
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    command = [sys.executable, "-c", WATCHED_RUN, backend]
    assert subprocess.check_output(command, env=environment | {"HOME": str(tmp_path)}, text=True) == "(2, 3, 8)\n"
    # Either library's reporting starts by keeping an id for the machine there.
    assert not list(tmp_path.iterdir())


class Wide(torch.nn.Module):
    def __init__(self, kernel):
        super().__init__()
        torch.manual_seed(0)
        self.convolution, self.linear = torch.nn.Conv2d(16, 256, kernel, padding="same"), torch.nn.Linear(256, 320)

    def forward(self, maps):
        return (self.linear(self.convolution(maps).flatten(2).mT),)


@pytest.mark.parametrize(("kernel", "errors"), [(1, (1e-3, 2e-2)), (5, (0, 1e-4))], ids=["linear", "convolutional"])
def test_int8_is_for_networks_of_mostly_linear_layers(monkeypatch, kernel, errors):
    if reason := why_unusable("openvino"):
        pytest.skip(reason)
    monkeypatch.setattr(open_vino, "_precision", lambda: open_vino.INT8)
    maps = np.random.default_rng(0).normal(size=(1, 16, 8, 8)).astype(np.float32)
    graph = Graph("wide", str(kernel), lambda: Wide(kernel), lambda _: (maps,), ("maps",), ("tokens",), (1,))
    load_engine(graph, "openvino")
    ours, exact = (load_engine(graph, backend)(maps)[0] for backend in ("openvino", "torch"))
    assert errors[0] <= (ours - exact).std() / exact.std() < errors[1]


def test_an_engine_outlives_its_cache(engine, cache):
    expected = engine(*toy_inputs(3))[1]
    loaded = load_engine(toy_graph(), engine.backend)
    for entry in filter(Path.is_dir, cache.glob(f"engines/toy-{engine.backend}-*")):
        shutil.rmtree(entry)
    gc.collect()
    np.testing.assert_array_equal(loaded(*toy_inputs(3))[1], expected)


def test_threads_that_want_new_engines_at_once_build_each_once(caplog):
    graphs = [toy_graph(name=name) for name in ("one", "other", "one")]
    with caplog.at_level(logging.INFO), ThreadPoolExecutor(len(graphs)) as pool:
        engines = list(pool.map(lambda graph: load_engine(graph, "onnxruntime"), graphs))
    assert [engine.graph.name for engine in engines] == ["one", "other", "one"]
    assert [message.split()[0] for message in caplog.messages if "engine" in message] == ["Building", "Built"] * 2


def test_a_truncated_model_is_rebuilt(cache):
    expected = load_engine(toy_graph(), "onnxruntime")(*toy_inputs(1))
    (file,) = cache.glob("engines/toy-onnxruntime-*/model.onnx")
    file.write_bytes(file.read_bytes()[:100])
    np.testing.assert_array_equal(load_engine(toy_graph(), "onnxruntime")(*toy_inputs(1))[1], expected[1])


def test_an_engine_that_differs_from_torch_is_refused_and_not_kept(cache):
    with pytest.raises(BackendError, match=r"wrong network cannot run on onnxruntime.*'features' differs"):
        load_engine(toy_graph(name="wrong", load=WrongWhenExported), "onnxruntime")
    assert not any(map(Path.is_dir, cache.glob("engines/wrong-*")))


def test_auto_passes_over_an_engine_that_differs(only, caplog):
    only("onnxruntime", "torch")
    assert load_engine(toy_graph(name="wrong", load=WrongWhenExported), "auto").backend == "torch"
    assert "'features' differs" in caplog.text


def test_damaged_weights_are_not_blamed_on_the_backend():
    def load():
        raise InputError("damaged weights")

    with pytest.raises(InputError, match=r"^damaged weights$"):
        load_engine(toy_graph(name="damaged", load=load), "auto")


def test_auto_chooses_the_fastest_that_runs_and_says_why(only, caplog):
    only(*BACKENDS[1:])
    with caplog.at_level(logging.INFO):
        assert choose_backend("auto") == "cuda"
    assert "Backend: cuda. Not tensorrt: it is switched off." in caplog.text


def test_a_named_backend_that_cannot_run_is_an_error(only):
    only("torch")
    with pytest.raises(BackendError, match="tensorrt backend cannot run here: it is switched off"):
        load_engine(toy_graph(), "tensorrt")
    with pytest.raises(BackendError, match="Choose from auto, tensorrt"):
        choose_backend("tensor_rt")


def test_half_precision_is_for_the_parameters_of_a_copy():
    module = Toy()
    halved = with_parameters_in(torch.float16, module)
    assert (halved.convolution.weight.dtype, halved.huge.dtype) == (torch.float16, torch.float32)
    assert module.convolution.weight.dtype == torch.float32
