"""Learn a distance metric on imbalanced data, and find out whether it helped."""

import lazy_loader

# The names in __init__.pyi load on first use, so that the command starts without scikit-learn
# and the estimators load without Hydra.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
