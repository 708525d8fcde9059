# Feng's Caltech-101 and Corel-10k.
_target_: skewmetric.evaluation.protocols.RandomRows
train_rows: 2000
repeats: 10
pca: 30
standardize: false
keep_duplicates_together: false
