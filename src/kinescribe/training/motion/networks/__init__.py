"""The bundled model's encoder and decoder, in PyTorch."""
