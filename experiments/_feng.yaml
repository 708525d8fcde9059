# Feng's seven metrics, with three variants of DMBK, and BalancedMetric.
score: f1
evaluators: [knn1]
learners:
  - euclidean
  - chebyshev
  - {use: xing, penalty: 0, tol: 1.0e-6}  # as published
  - cmm
  - itml
  - {use: lmnn, penalty: 0, tol: 1.0e-6}  # as published
  - {use: dmbk, name: dmbk_paper, solver: paper}
  - {use: dmbk, name: dmbk_start, max_iter: 0}
  - dmbk
  - balanced_metric
