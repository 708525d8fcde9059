_target_: skewmetric.learners.baselines.Reduction
embedding: lle
latent_dim: 5
search:
  latent_dim: [5, 2, 10]
