"""Training for points in a picture: a simulated camera and pose estimator, and two networks that learn from them."""
