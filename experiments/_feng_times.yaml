timed: true
datasets: [caltech101]
evaluators: [knn1]
learners:
  - {use: xing, penalty: 0, tol: 1.0e-6}  # as published
  - cmm
  - itml
  - {use: lmnn, penalty: 0, tol: 1.0e-6}  # as published
  - {use: dmbk, name: dmbk_paper, solver: paper}
  - {use: dmbk, name: dmbk_start, max_iter: 0}
  - dmbk
  - balanced_metric
