command: skewmetric experiment=ablation_kernel_metric
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: f1_macro
tune: false
save_model: false
timed: false
experiment: ablation_kernel_metric
title: Ablation of KernelMetric
report: {_target_: skewmetric.report.competitors.compare_with_reference, reference: kernel_metric
    + kernel_ridge}
datasets:
  tables/seismic_bumps: {}
  tables/student_dropout: {}
  tables/page_blocks: {}
  tables/coil2000: {}
  tables/wine_quality: {}
  tables/lending_club: {}
  tables/mammography: {}
  tables/sylva: {}
  tables/cover: {}
  tables/adult: {}
  tables/connect4: {}
protocols:
  cv3: {_target_: skewmetric.evaluation.protocols.CrossValidation, folds: 3, repeats: 1}
samplers:
  none: {_target_: null}
learners:
  euclidean: {_target_: null}
  kernel_metric: {_target_: skewmetric.KernelMetric}
  no warps: {_target_: skewmetric.KernelMetric, n_bins: 1}
  no linear map: {_target_: skewmetric.KernelMetric, linear_map: false}
  no increments: {_target_: skewmetric.KernelMetric, increments: false}
  no learning: {_target_: skewmetric.KernelMetric, max_iter: 0}
  no class scores: {_target_: skewmetric.KernelMetric, class_score_weight: 0}
evaluators:
  kernel_ridge: {_target_: skewmetric.learners.kernel_ridge.KernelRidgeClassifier}
  knn7: {_target_: skewmetric.evaluation.classifiers.NeighbourVote, n_neighbors: 7}
