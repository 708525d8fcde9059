command: skewmetric experiment=razavi_sweep_dimension
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: accuracy
tune: false
save_model: false
timed: false
experiment: razavi_sweep_dimension
title: Manifold + DLSR against the latent dimension
report: {_target_: skewmetric.papers.sweeps.report_sweep, description: 'PCA and PCA
    + DLSR against the latent dimension, with raw features and 7NN. Not in the paper.'}
datasets:
  wine: {}
  vehicle: {}
  ionosphere: {}
protocols:
  razavi: {_target_: skewmetric.evaluation.protocols.CrossValidation, folds: 10, repeats: 1,
    one_hot: false, cut_large_to: 0.01, standardize: false, keep_duplicates_together: false}
samplers:
  none: {_target_: null}
learners:
  euclidean: {_target_: null}
  pca latent_dim=1:
    _target_: skewmetric.learners.baselines.Reduction
    embedding: pca
    latent_dim: 1
    search: {}
  pca latent_dim=2:
    _target_: skewmetric.learners.baselines.Reduction
    embedding: pca
    latent_dim: 2
    search: {}
  pca latent_dim=3:
    _target_: skewmetric.learners.baselines.Reduction
    embedding: pca
    latent_dim: 3
    search: {}
  pca latent_dim=5:
    _target_: skewmetric.learners.baselines.Reduction
    embedding: pca
    latent_dim: 5
    search: {}
  pca latent_dim=8:
    _target_: skewmetric.learners.baselines.Reduction
    embedding: pca
    latent_dim: 8
    search: {}
  pca latent_dim=13:
    _target_: skewmetric.learners.baselines.Reduction
    embedding: pca
    latent_dim: 13
    search: {}
  manifold_dlsr latent_dim=1:
    _target_: skewmetric.ManifoldDLSR
    embedding: pca
    latent_dim: 1
    n_neighbors: 7
    lam: 1.0
    similar: farthest
    sampling: none
    search: {}
  manifold_dlsr latent_dim=2:
    _target_: skewmetric.ManifoldDLSR
    embedding: pca
    latent_dim: 2
    n_neighbors: 7
    lam: 1.0
    similar: farthest
    sampling: none
    search: {}
  manifold_dlsr latent_dim=3:
    _target_: skewmetric.ManifoldDLSR
    embedding: pca
    latent_dim: 3
    n_neighbors: 7
    lam: 1.0
    similar: farthest
    sampling: none
    search: {}
  manifold_dlsr latent_dim=5:
    _target_: skewmetric.ManifoldDLSR
    embedding: pca
    latent_dim: 5
    n_neighbors: 7
    lam: 1.0
    similar: farthest
    sampling: none
    search: {}
  manifold_dlsr latent_dim=8:
    _target_: skewmetric.ManifoldDLSR
    embedding: pca
    latent_dim: 8
    n_neighbors: 7
    lam: 1.0
    similar: farthest
    sampling: none
    search: {}
  manifold_dlsr latent_dim=13:
    _target_: skewmetric.ManifoldDLSR
    embedding: pca
    latent_dim: 13
    n_neighbors: 7
    lam: 1.0
    similar: farthest
    sampling: none
    search: {}
evaluators:
  knn7: {_target_: skewmetric.evaluation.classifiers.NeighbourVote, n_neighbors: 7}
