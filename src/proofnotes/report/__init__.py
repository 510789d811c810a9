"""What a course's `report/` modules use: figures, tables, numeric checks and evaluation."""

import lazy_loader

# The names load on first use, so that a module with no figure never imports Matplotlib.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
