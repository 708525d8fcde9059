_target_: sklearn.ensemble.HistGradientBoostingClassifier
class_weight: balanced
# Its validation split fails on a class of one row.
early_stopping: false
