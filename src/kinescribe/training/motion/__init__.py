"""The motion model: data, network, training loop, calibration and export."""
