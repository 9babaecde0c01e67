"""From markers on the skin to joints: by their labels, and by geometry where the labels leave it open."""
