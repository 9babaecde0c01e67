"""glTF, VRM and FBX, which hold a scene of nodes with any number of animation clips."""
