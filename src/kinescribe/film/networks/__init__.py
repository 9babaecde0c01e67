"""Pretrained networks as ONNX graphs, built from their published weights, which start and run without PyTorch."""
