"""These modules read one file's documents or summaries: plain text, web pages, downloads and newswire."""
