"""Learners of model format 1 lack the attributes of the parameters that were added later."""

import pytest

from skewmetric import CMM, DLSR, IML, ITML, LMNN, BalancedMetric, ManifoldDLSR, Xing

ADDED_PARAMETERS = {
    CMM: {"variance_weight": 0, "cannot_link_weight": 1, "must_link_weight": 1},
    **{learner: {"n_components": None, "penalty": 0} for learner in (LMNN, Xing)},
    **{cls: {"n_components": None} for cls in (BalancedMetric, DLSR, IML, ITML, ManifoldDLSR)},
}


@pytest.mark.parametrize(("learner", "expected"), ADDED_PARAMETERS.items())
def test_missing_parameters_have_the_values_that_were_in_effect(learner, expected):
    instance = learner()
    for name in expected:
        delattr(instance, name)
    assert instance.get_params().items() >= expected.items()
    assert repr(instance).startswith(learner.__name__)
