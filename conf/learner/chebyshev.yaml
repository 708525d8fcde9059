# No learning: the nearest-neighbor classifier uses the maximum coordinate difference.
_target_: null
distance: chebyshev
