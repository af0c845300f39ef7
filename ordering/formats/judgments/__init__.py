"""These modules read judges' answers as studies, crowd platforms and annotation tools write them."""
