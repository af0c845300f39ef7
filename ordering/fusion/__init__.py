"""Fusion: one readable text from a set's articles (Yue et al. 2017, section 3.1)."""

from ordering.fusion.fusing import FUSED, fuse, fused_article
from ordering.fusion.options import DEFAULT_METHOD, FusionOptions

__all__ = ["DEFAULT_METHOD", "FUSED", "FusionOptions", "fuse", "fused_article"]
