"""These modules read what outside systems and annotators hand in: orderings, texts and scores."""
