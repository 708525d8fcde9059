_target_: skewmetric.evaluation.protocols.CrossValidation
folds: 5
repeats: 1
