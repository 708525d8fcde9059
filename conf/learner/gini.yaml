_target_: skewmetric.learners.baselines.FeatureSelection
criterion: gini
latent_dim: 5
search:
  latent_dim: [5, 2, 10]
