_target_: skewmetric.ManifoldDLSR
embedding: pca
latent_dim: 5
n_neighbors: 7
lam: 1.0
similar: farthest
sampling: none
search:
  latent_dim: [5, 2, 10]
