# Razavi's ten folds on unscaled features. KDD is subsampled to 1%, with text columns as codes.
_target_: skewmetric.evaluation.protocols.CrossValidation
folds: 10
repeats: 1
one_hot: false
cut_large_to: 0.01
standardize: false
keep_duplicates_together: false
