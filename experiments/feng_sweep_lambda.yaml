defaults: [_feng_sweep, _self_]
title: DMBK against lambda
report:
  _target_: skewmetric.papers.sweeps.report_sweep
  description: Both DMBK solvers against lambda, with raw features and 1NN. Not in the paper.
learners:
  - euclidean
  - {use: dmbk, name: dmbk_paper, solver: paper, sweep: &lambdas {lam: [0.001, 0.01, 0.05, 0.2, 1, 100]}}
  - {use: dmbk, sweep: *lambdas}
