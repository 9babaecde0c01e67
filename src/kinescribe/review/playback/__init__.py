"""What the page plays beside a description: bodies in 3D, or the film."""
