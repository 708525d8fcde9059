command: skewmetric experiment=razavi_tables6to15
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: accuracy
tune: false
save_model: false
timed: false
experiment: razavi_tables6to15
title: Razavi's Tables 6 to 15, the classes of KDD
report: {_target_: skewmetric.papers.razavi.kdd.report_class_tables}
datasets:
  kddcup99: {}
protocols:
  razavi: {_target_: skewmetric.evaluation.protocols.CrossValidation, folds: 10, repeats: 1,
    one_hot: false, cut_large_to: 0.01, standardize: false, keep_duplicates_together: false}
samplers:
  none: {_target_: null}
learners:
  pca:
    _target_: skewmetric.learners.baselines.Reduction
    embedding: pca
    latent_dim: 5
    search: {latent_dim: razavi_latent_dim_grid}
  lle:
    _target_: skewmetric.learners.baselines.Reduction
    embedding: lle
    latent_dim: 5
    search: {latent_dim: razavi_latent_dim_grid}
  kernel_pca:
    _target_: skewmetric.learners.baselines.Reduction
    embedding: kernel_pca
    latent_dim: 5
    search: {latent_dim: razavi_latent_dim_grid}
    gamma: 0.5
  autoencoder:
    _target_: skewmetric.learners.baselines.Reduction
    embedding: autoencoder
    latent_dim: 5
    search: {latent_dim: razavi_latent_dim_grid}
  fisher:
    _target_: skewmetric.learners.baselines.FeatureSelection
    criterion: fisher
    latent_dim: 5
    search: {latent_dim: razavi_latent_dim_grid}
  gini:
    _target_: skewmetric.learners.baselines.FeatureSelection
    criterion: gini
    latent_dim: 5
    search: {latent_dim: razavi_latent_dim_grid}
  dlsr:
    _target_: skewmetric.DLSR
    lam: 1.0
    search:
      lam: [1.0, 10.0, 100.0]
  manifold_dlsr/pca:
    _target_: skewmetric.ManifoldDLSR
    embedding: pca
    latent_dim: 5
    n_neighbors: 7
    lam: 1.0
    similar: farthest
    sampling: none
    search: {latent_dim: razavi_latent_dim_grid}
  manifold_dlsr/lda:
    _target_: skewmetric.ManifoldDLSR
    embedding: lda
    latent_dim: 5
    n_neighbors: 7
    lam: 1.0
    similar: farthest
    sampling: none
    search: {latent_dim: razavi_latent_dim_grid}
  manifold_dlsr/mds:
    _target_: skewmetric.ManifoldDLSR
    embedding: mds
    latent_dim: 5
    n_neighbors: 7
    lam: 1.0
    similar: farthest
    sampling: none
    search: {latent_dim: razavi_latent_dim_grid}
  manifold_dlsr/isomap:
    _target_: skewmetric.ManifoldDLSR
    embedding: isomap
    latent_dim: 5
    n_neighbors: 7
    lam: 1.0
    similar: farthest
    sampling: none
    search: {latent_dim: razavi_latent_dim_grid}
  manifold_dlsr/lle:
    _target_: skewmetric.ManifoldDLSR
    embedding: lle
    latent_dim: 5
    n_neighbors: 7
    lam: 1.0
    similar: farthest
    sampling: none
    search: {latent_dim: razavi_latent_dim_grid}
  manifold_dlsr/kernel_pca:
    _target_: skewmetric.ManifoldDLSR
    embedding: kernel_pca
    latent_dim: 5
    n_neighbors: 7
    lam: 1.0
    similar: farthest
    sampling: none
    search: {latent_dim: razavi_latent_dim_grid}
    gamma: 0.5
  manifold_dlsr/autoencoder:
    _target_: skewmetric.ManifoldDLSR
    embedding: autoencoder
    latent_dim: 5
    n_neighbors: 7
    lam: 1.0
    similar: farthest
    sampling: none
    search: {latent_dim: razavi_latent_dim_grid}
evaluators:
  knn7: {_target_: skewmetric.evaluation.classifiers.NeighbourVote, n_neighbors: 7}
  svm: {_target_: skewmetric.evaluation.classifiers.KernelSVM, C: 1.0, gamma: 1.0,
    max_rows: 50000}
