"""Checks answers: one at a time in a notebook, or a class's worth with `linreg grade`."""

import lazy_loader

# Loaded on first use, so that `linreg --help` does not wait for NumPy.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
