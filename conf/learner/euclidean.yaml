# No learning. The protocol standardizes the features by default.
_target_: null
