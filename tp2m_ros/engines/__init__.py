"""One interface over TensorRT, torch, OpenVINO and ONNX Runtime."""

import os

# ONNX Runtime reports its use to Microsoft unless this is set before it starts. Its own call for that comes too late.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
