"""Readers for pose trackers' output: JSON, as one file or a file for each frame, and NTU's .skeleton.

`documents`, `poses`, `frames` and `series` find the keypoints in JSON. They import no NumPy, since `index`
asks them about every library. `channels`, `linking` and `people` turn the keypoints into a take for each person.
"""
