# Adds the pipelines that are fast enough on a few thousand rows.
defaults: [_competitors, _self_]
grids:
  - {}
  - evaluators:
      - kernel_ridge
      - boosting
      - logistic
      - weighted_svm
      - {name: tuned_svm, _target_: skewmetric.evaluation.peers.TunedSVM}
  - {learners: [kernel_metric], evaluators: [kernel_ridge, knn7]}
  - {learners: [balanced_metric, nca, lmnn], evaluators: [knn7]}
