_target_: skewmetric.evaluation.protocols.CrossValidation
folds: 10
repeats: 1
