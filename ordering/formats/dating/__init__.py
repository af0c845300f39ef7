"""These modules read dates, times and zones as people write them."""
