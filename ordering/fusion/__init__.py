"""Fuse a set's articles into one readable text (Yue et al. 2017, section 3.1)."""

from ordering.fusion.choosing import NothingToFuseError
from ordering.fusion.fusing import FUSED, fuse, fused_article, fused_summary
from ordering.fusion.options import DEFAULT_METHOD, FusionOptions

__all__ = [
    "DEFAULT_METHOD",
    "FUSED",
    "FusionOptions",
    "NothingToFuseError",
    "fuse",
    "fused_article",
    "fused_summary",
]
