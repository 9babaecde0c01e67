"""Tables as capture systems export them. Each module has `wrote(opening)` and `read(sheet, given)`."""

from kinescribe.motion.readers.tables.vendors import motive, opensim, qualisys, vicon

VENDORS = (vicon, qualisys, motive, opensim)
