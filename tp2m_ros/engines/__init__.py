"""One interface over TensorRT, torch and ONNX Runtime."""
