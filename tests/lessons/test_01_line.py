"""The reference code of lesson 1 against outside oracles, and the figures that its prose quotes."""

import numpy as np
import pytest
from scipy import stats

from autograder.specs import inputs
from helpers import datasets, regression


@pytest.mark.parametrize("seed", range(10))
def test_line_and_correlation_match_scipy(seed):
    for x, y in inputs.pairs(np.random.default_rng(seed)):
        fit = stats.linregress(x, y)
        assert regression.fit_line(x, y) == pytest.approx((fit.intercept, fit.slope))
        assert regression.correlation(x, y) == pytest.approx(fit.rvalue)
        assert fit.slope == pytest.approx(fit.rvalue * y.std(ddof=1) / x.std(ddof=1))
        X, theta = regression.add_intercept(x), np.array([fit.intercept, fit.slope])
        assert regression.predict(X, theta) == pytest.approx(np.polyval(theta[::-1], x))


def test_quoted_figures(quotes):
    size, price = datasets.houses()
    intercept, slope = regression.fit_line(size, price)
    quotes("15", len(size))
    quotes("-24,619", intercept)
    quotes("728.57", slope)
    quotes("0.91", regression.correlation(size, price))
    quotes("100", size.min())
    quotes("720", size.max())
    quotes("271,667", regression.fit_line(size - size.mean(), price)[0])
    quotes("410", round(size.mean(), -1))
    assert regression.predict_line(20, intercept, slope) < 0
