_target_: skewmetric.learners.baselines.Reduction
embedding: kernel_pca
latent_dim: 5
search:
  latent_dim: [5, 2, 10]
