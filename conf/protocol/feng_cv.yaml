# Feng's Wine and Glass.
_target_: skewmetric.evaluation.protocols.CrossValidation
folds: 5
repeats: 10
standardize: false
keep_duplicates_together: false
