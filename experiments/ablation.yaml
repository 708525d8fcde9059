# BalancedMetric with one component changed at a time, on the leaderboard's datasets.
title: Ablation of BalancedMetric
report: {_target_: skewmetric.report.leaderboard.ablation, full: balanced_metric}
suite: test
protocols: [cv5]
evaluators: [knn7]
learners:
  - euclidean
  - balanced_metric
  - {use: balanced_metric, name: no class weights, balanced: false}
  - {use: balanced_metric, name: no whitening, shrinkage: 1}
  - {use: balanced_metric, name: no column gains, weigh_features: false}
  - {use: balanced_metric, name: no penalty, lam: 0}
  - {use: balanced_metric, name: initial map only, max_iter: 0}
  - {use: balanced_metric, name: 50 iterations, max_iter: 50}
