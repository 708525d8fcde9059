command: skewmetric experiment=razavi_sweep_lambda
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: accuracy
tune: false
save_model: false
timed: false
experiment: razavi_sweep_lambda
title: Manifold + DLSR against lambda
report: {_target_: skewmetric.papers.sweeps.report_sweep, description: 'DLSR and PCA
    + DLSR against lambda, with raw features and 7NN. Not in the paper.'}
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
  dlsr lam=0.01:
    _target_: skewmetric.DLSR
    lam: 0.01
    search: {}
  dlsr lam=1:
    _target_: skewmetric.DLSR
    lam: 1
    search: {}
  dlsr lam=100:
    _target_: skewmetric.DLSR
    lam: 100
    search: {}
  dlsr lam=10000:
    _target_: skewmetric.DLSR
    lam: 10000
    search: {}
  dlsr lam=1000000:
    _target_: skewmetric.DLSR
    lam: 1000000
    search: {}
  manifold_dlsr lam=0.01:
    _target_: skewmetric.ManifoldDLSR
    embedding: pca
    latent_dim: 5
    n_neighbors: 7
    lam: 0.01
    similar: farthest
    sampling: none
    search:
      latent_dim: [5, 2, 10]
  manifold_dlsr lam=1:
    _target_: skewmetric.ManifoldDLSR
    embedding: pca
    latent_dim: 5
    n_neighbors: 7
    lam: 1
    similar: farthest
    sampling: none
    search:
      latent_dim: [5, 2, 10]
  manifold_dlsr lam=100:
    _target_: skewmetric.ManifoldDLSR
    embedding: pca
    latent_dim: 5
    n_neighbors: 7
    lam: 100
    similar: farthest
    sampling: none
    search:
      latent_dim: [5, 2, 10]
  manifold_dlsr lam=10000:
    _target_: skewmetric.ManifoldDLSR
    embedding: pca
    latent_dim: 5
    n_neighbors: 7
    lam: 10000
    similar: farthest
    sampling: none
    search:
      latent_dim: [5, 2, 10]
  manifold_dlsr lam=1000000:
    _target_: skewmetric.ManifoldDLSR
    embedding: pca
    latent_dim: 5
    n_neighbors: 7
    lam: 1000000
    similar: farthest
    sampling: none
    search:
      latent_dim: [5, 2, 10]
evaluators:
  knn7: {_target_: skewmetric.evaluation.classifiers.NeighbourVote, n_neighbors: 7}
