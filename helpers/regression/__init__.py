"""The reference code: one small function for each formula in the course.

Throughout, `X` is (n, d + 1) with the ones column first, `y` is (n,), and `theta` is (d + 1,)
with the intercept first. `__init__.pyi` lists every function and the file that holds it.
"""

import lazy_loader

# A file is imported when one of its names is first used, so a lesson loads only what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
