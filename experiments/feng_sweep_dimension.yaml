defaults: [_feng_sweep, _self_]
title: DMBK against the latent dimension
report:
  _target_: skewmetric.papers.sweeps.report_sweep
  description: Both DMBK solvers against their number of outputs, with raw features and 1NN. Not in the paper.
learners:
  - euclidean
  - {use: dmbk, name: dmbk_paper, solver: paper, sweep: &dimensions {n_components: [1, 2, 3, 5, 8, 13]}}
  - {use: dmbk, sweep: *dimensions}
