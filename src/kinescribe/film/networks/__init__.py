"""Pretrained networks that run without PyTorch. Most are ONNX graphs, built from their published weights."""
