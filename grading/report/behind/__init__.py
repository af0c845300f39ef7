"""The texts that lie behind the figures of a report."""
