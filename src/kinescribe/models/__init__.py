"""What every trained model needs: pinned downloads, ONNX sessions, model files and threads."""
