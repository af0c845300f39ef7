from collections.abc import Container
from itertools import count


def free_name(stem: str, taken: Container[str]) -> str:
    """Return the first of stem, stem-2, stem-3 and so on that is not taken."""
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name not in taken)
