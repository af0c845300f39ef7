"""The paragraphs of Methods, a module for each subject."""
