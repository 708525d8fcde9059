_target_: skewmetric.learners.baselines.FeatureSelection
criterion: fisher
latent_dim: 5
search:
  latent_dim: [5, 2, 10]
