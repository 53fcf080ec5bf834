---
# Smaller errors are left to chrony. A slow connection can add some seconds to the comparison.
invigil_box_clock_tolerance_seconds: 60
invigil_box_oldest: { Debian: 12, Ubuntu: 22 }
