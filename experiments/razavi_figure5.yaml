defaults: [_razavi, _self_]
title: Razavi's Figure 5, projections to two dimensions
report: {_target_: skewmetric.papers.razavi.projections.report_projections}
datasets: [bupa, ionosphere, iris, monks, new_thyroid, wdbc]
learners:
  - {use: fisher, latent_dim: 2}
  - dlsr
  - {use: manifold_dlsr, name: manifold_dlsr/pca, latent_dim: 2}
