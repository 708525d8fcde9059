defaults: [_razavi_sweep, _self_]
title: Manifold + DLSR against the latent dimension
report:
  _target_: skewmetric.papers.sweeps.report_sweep
  description: PCA and PCA + DLSR against the latent dimension, with raw features and 7NN. Not in the paper.
learners:
  - euclidean
  - {use: pca, sweep: &dimensions {latent_dim: [1, 2, 3, 5, 8, 13]}}
  - {use: manifold_dlsr, sweep: *dimensions}
