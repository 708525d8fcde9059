# Common settings of Razavi's experiments. Kernel PCA has unit width: exp(-d^2 / 2).
score: accuracy
datasets: [vehicle, bupa, glass, ionosphere, iris, kddcup99, monks, new_thyroid, pima, wdbc, wine, wholesale]
protocols: [razavi]
evaluators: [knn7]
learners:
  - {use: pca, search: &latent_dims {latent_dim: razavi_latent_dim_grid}}
  - {use: lle, search: *latent_dims}
  - {use: kernel_pca, gamma: 0.5, search: *latent_dims}
  - {use: autoencoder, search: *latent_dims}
  - {use: fisher, search: *latent_dims}
  - {use: gini, search: *latent_dims}
  - dlsr
  - {use: manifold_dlsr, name: manifold_dlsr/pca, embedding: pca, search: *latent_dims}
  - {use: manifold_dlsr, name: manifold_dlsr/lda, embedding: lda, search: *latent_dims}
  - {use: manifold_dlsr, name: manifold_dlsr/mds, embedding: mds, search: *latent_dims}
  - {use: manifold_dlsr, name: manifold_dlsr/isomap, embedding: isomap, search: *latent_dims}
  - {use: manifold_dlsr, name: manifold_dlsr/lle, embedding: lle, search: *latent_dims}
  - {use: manifold_dlsr, name: manifold_dlsr/kernel_pca, embedding: kernel_pca, gamma: 0.5, search: *latent_dims}
  - {use: manifold_dlsr, name: manifold_dlsr/autoencoder, embedding: autoencoder, search: *latent_dims}
