"""The still figures of the lessons. `__init__.pyi` lists them."""

import lazy_loader

# A file is imported when one of its names is first used, so a lesson loads only what it needs.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
