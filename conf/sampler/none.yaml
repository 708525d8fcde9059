# No resampling.
_target_: null
