# Undersamples each positive class to this fraction of the largest class.
_target_: skewmetric.evaluation.sampling.PositiveClassUnderSampler
ratio: 0.5
