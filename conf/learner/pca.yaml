_target_: skewmetric.learners.baselines.Reduction
embedding: pca
latent_dim: 5
search:
  latent_dim: [5, 2, 10]
