# KernelMetric with one component removed at a time.
defaults: [_small_tables, _self_]
title: Ablation of KernelMetric
report:
  _target_: skewmetric.report.competitors.compare_with_reference
  reference: kernel_metric + kernel_ridge
evaluators: [kernel_ridge]
grids:
  - learners:
      - euclidean
      - kernel_metric
      - {use: kernel_metric, name: no warps, n_bins: 1}
      - {use: kernel_metric, name: no linear map, linear_map: false}
      - {use: kernel_metric, name: no increments, increments: false}
      - {use: kernel_metric, name: no learning, max_iter: 0}
  # kernel_ridge ignores the class scores.
  - learners: [kernel_metric, {use: kernel_metric, name: no class scores, class_score_weight: 0}]
    evaluators: [knn7]
