"""This package lists the texts that lie behind each figure of a report."""
