"""This method adds to `learned` the evidence of a small pretrained encoder that reads pairs of sentences."""

import os
from functools import partial

from ordering.corpus import InputError
from ordering.methods import learned
from ordering.methods.base import Method, Training
from ordering.methods.learned.fitting import examples, fit
from ordering.methods.neural.features import gather_with_encoder
from ordering.methods.neural.files import check_installed, fetch

# Both libraries report to their makers by default, and read these switches as they are imported.
# Only this package's modules import them, and this file runs before any of those.
os.environ.update(ORT_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_TELEMETRY="1")


def check_usable(language: str) -> None:
    if language != "en":
        raise InputError("neural reads only English. For other languages, use learned.")
    check_installed()


METHOD: Method[learned.LearnedParameters] = Method(
    title="Neural",
    description=(
        "The best for English: the learned model, with a pretrained encoder that reads pairs of sentences. "
        "It is slower, needs the extra seriatim[neural] (120 MB), and downloads 48 MB on first use."
    ),
    order=partial(learned.order, gather=gather_with_encoder),
    parameters=learned.LearnedParameters,
    training=Training(partial(examples, gather=gather_with_encoder), fit),
    needs_sources=False,
    only_when_named=True,
    check_usable=check_usable,
    fetch=fetch,
    probes="probes of phrases and of pairs, and its pretrained encoder",
    version="2",
    earlier_versions=("1",),
)
