# All 494,021 rows. The protocol keeps the duplicates of a row on one side of the split.
# CatBoost is omitted for its time on multiclass tables with categorical columns.
title: Pipelines on all rows of KDD
report: {_target_: skewmetric.report.competitors.compare_with_reference, reference: knn7}
datasets: [kddcup99]
protocols: [holdout]
n_jobs: 1  # each fit uses every core
grids:
  - learners: [euclidean]
    evaluators: [knn7, {name: random_forest, _target_: skewmetric.evaluation.peers.RandomForest}]
  - {learners: [kernel_metric], evaluators: [kernel_ridge]}
