"""This package writes the paragraphs of Methods, with a module for each subject."""
