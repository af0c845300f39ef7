"""These modules open files and archives, decode their bytes, keep to the limits, and report problems."""
