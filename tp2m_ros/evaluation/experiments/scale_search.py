"""Linear Scale Search against each fixed padding, on renders of artists' shapes that were set aside."""

import numpy as np

from tp2m_ros.evaluation.experiments.finding import Finding
from tp2m_ros.evaluation.meshes import MeshBench
from tp2m_ros.evaluation.staged import LOOSE_AND_CUT, PLAIN
from tp2m_ros.perception.pipeline import Pipeline
from tp2m_ros.perception.reconstruct import search_paddings
from tp2m_ros.synthetic.assets import Assets

_VIEWS = 3


def scale_search(pipeline: Pipeline, assets: Assets) -> Finding:
    paddings = search_paddings(pipeline.config.lss_steps)
    series: dict[str, list[float]] = {}
    bench = MeshBench(pipeline, assets.held_out, assets.training, assets.textures)
    for name, framing in (("Loose and cut boxes", LOOSE_AND_CUT), ("Tight boxes", PLAIN)):
        rows = []
        for trial in bench.trials(framing, _VIEWS):
            meshes = [*(bench.mesh(trial, [padding]) for padding in paddings), bench.mesh(trial)]
            rows.append([trial.score(mesh)[0] for mesh in meshes])
        *fixed, searched = np.mean(rows, axis=0).tolist()
        series |= {f"{name}, fixed": fixed, f"{name}, searched": [searched] * len(fixed)}
    return Finding("Padding s", paddings.tolist(), "Chamfer-L1", series, digits=2)
