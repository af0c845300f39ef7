"""Each ordering method has a file here, is listed in `registry`, and is run through `Orderer`."""

from ordering.methods.api import order_sentences
from ordering.methods.folds import Weights, read_weights
from ordering.methods.orderer import Orderer
from ordering.methods.registry import METHODS
from ordering.methods.training import train

__all__ = ["METHODS", "Orderer", "Weights", "order_sentences", "read_weights", "train"]
