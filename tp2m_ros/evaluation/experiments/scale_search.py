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
    paddings, series = search_paddings(pipeline.config.lss_steps), {}
    bench = MeshBench(pipeline, assets.held_out, assets.training, assets.textures)
    for name, framing in (("Loose and cut boxes", LOOSE_AND_CUT), ("Tight boxes", PLAIN)):
        searches = [bench.search(trial) for trial in bench.trials(framing, _VIEWS)]
        fixed = np.mean([[chamfer for chamfer, _ in results] for results, _ in searches], axis=0)
        series[f"{name}, fixed"] = fixed.tolist()
        series[f"{name}, searched"] = [float(np.mean([results[best][0] for results, best in searches]))] * len(fixed)
    return Finding("Padding s", paddings.tolist(), "Chamfer-L1", series, digits=2)
