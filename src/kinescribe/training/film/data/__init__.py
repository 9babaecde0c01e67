"""The pictures and the simulated films that the film models learn from."""
