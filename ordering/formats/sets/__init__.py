"""These modules work out which files, folders and rows make up each set."""
