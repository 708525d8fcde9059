# The kernel metric against the strongest classifiers. CatBoost and LightGBM need the peers extra.
report: {_target_: skewmetric.report.competitors.compare_with_reference, reference: catboost}
learners: [euclidean]
evaluators:
  - knn7
  - {name: catboost, _target_: skewmetric.evaluation.peers.CatBoost}
  - {name: lightgbm, _target_: skewmetric.evaluation.peers.LightGBM}
  - {name: random_forest, _target_: skewmetric.evaluation.peers.RandomForest}
  - {name: balanced_forest, _target_: skewmetric.evaluation.peers.BalancedRandomForest}
grids:
  - {}
  - {learners: [kernel_metric], evaluators: [kernel_ridge]}
