_target_: skewmetric.evaluation.protocols.Holdout
test_share: 0.25
repeats: 1
