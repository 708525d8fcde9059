defaults: [_razavi_sweep, _self_]
title: Manifold + DLSR against lambda
report:
  _target_: skewmetric.papers.sweeps.report_sweep
  description: DLSR and PCA + DLSR against lambda, with raw features and 7NN. Not in the paper.
learners:
  - euclidean
  - {use: dlsr, sweep: &lambdas {lam: [0.01, 1, 100, 10000, 1000000]}}
  - {use: manifold_dlsr, sweep: *lambdas}
