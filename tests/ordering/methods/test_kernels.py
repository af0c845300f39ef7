import numpy as np
import pytest
from sklearn.metrics.pairwise import polynomial_kernel, rbf_kernel

from ordering.corpus import InputError
from ordering.methods import Orderer, train
from ordering.methods.kernels import feature_names, kernel_features
from ordering.text.analysis import SetAnalysis
from tests.ordering.methods.news import FLOOD, other_floods


@pytest.mark.parametrize("count", [4, 5])
@pytest.mark.parametrize(("kernel", "oracle"), [("polynomial", polynomial_kernel), ("rbf", rbf_kernel)])
def test_the_features_give_the_kernel(kernel, oracle, count):
    values = np.vstack([np.random.default_rng(0).random((40, count)), np.zeros(count), np.ones(count)])
    features = kernel_features(values, kernel)
    assert features.shape[1] == len(set(feature_names("abcde"[:count], kernel)))
    assert features @ features.T == pytest.approx(1 + oracle(values), abs=0.001)


@pytest.mark.parametrize("kernel", ["linear", "polynomial", "rbf"])
def test_weights_from_a_single_set_carry_their_kernel(kernel):
    other, backwards = other_floods(2, FLOOD[::-1])
    weights = train("svm-subject", [other], parameters={"kernel": kernel, "c": 10}, folds=False)
    result = Orderer("svm-subject", weights=weights).order(SetAnalysis(backwards), backwards.summaries[0])
    assert result.order == [*range(6)]
    with pytest.raises(InputError):
        Orderer("svm", weights=weights.model_copy(update={"method": "svm"}))
