command: skewmetric experiment=leaderboard_kdd
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: f1_macro
tune: false
save_model: false
timed: false
experiment: leaderboard_kdd
title: Pipelines on all rows of KDD
report: {_target_: skewmetric.report.competitors.compare_with_reference, reference: knn7}
datasets:
  kddcup99: {}
protocols:
  holdout: {_target_: skewmetric.evaluation.protocols.Holdout, test_share: 0.25, repeats: 1}
samplers:
  none: {_target_: null}
learners:
  euclidean: {_target_: null}
  kernel_metric: {_target_: skewmetric.KernelMetric}
evaluators:
  knn7: {_target_: skewmetric.evaluation.classifiers.NeighbourVote, n_neighbors: 7}
  random_forest: {_target_: skewmetric.evaluation.peers.RandomForest}
  kernel_ridge: {_target_: skewmetric.learners.kernel_ridge.KernelRidgeClassifier}
