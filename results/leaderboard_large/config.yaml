command: skewmetric experiment=leaderboard_large
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: f1_macro
tune: false
save_model: false
timed: false
experiment: leaderboard_large
title: Real tables of 10,000 to 300,000 rows
report: {_target_: skewmetric.report.competitors.compare_with_reference, reference: catboost}
datasets:
  tables/mammography: {}
  tables/sylva: {}
  tables/adult: {}
  tables/cover: {}
protocols:
  holdout: {_target_: skewmetric.evaluation.protocols.Holdout, test_share: 0.25, repeats: 1}
samplers:
  none: {_target_: null}
learners:
  euclidean: {_target_: null}
  kernel_metric: {_target_: skewmetric.KernelMetric}
evaluators:
  knn7: {_target_: skewmetric.evaluation.classifiers.NeighbourVote, n_neighbors: 7}
  catboost: {_target_: skewmetric.evaluation.peers.CatBoost}
  lightgbm: {_target_: skewmetric.evaluation.peers.LightGBM}
  random_forest: {_target_: skewmetric.evaluation.peers.RandomForest}
  balanced_forest: {_target_: skewmetric.evaluation.peers.BalancedRandomForest}
  kernel_ridge: {_target_: skewmetric.learners.kernel_ridge.KernelRidgeClassifier}
