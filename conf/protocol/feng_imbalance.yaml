# Feng's ISOLET and faces. These sizes are Yale's.
_target_: skewmetric.evaluation.protocols.ImposedImbalance
positive_classes: 5
positive_rows: 5
negative_rows: 9
repeats: 10
pca: 30
standardize: false
keep_duplicates_together: false
