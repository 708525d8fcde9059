command: skewmetric experiment=kdd_full
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: f1_macro
tune: false
save_model: false
timed: false
experiment: kdd_full
title: All rows of KDD
report: {_target_: skewmetric.papers.razavi.kdd_full.report_full_kdd}
datasets:
  kddcup99: {}
protocols:
  cv3: {_target_: skewmetric.evaluation.protocols.CrossValidation, folds: 3, repeats: 1}
samplers:
  none: {_target_: null}
learners:
  euclidean: {_target_: null}
  dlsr:
    _target_: skewmetric.DLSR
    lam: 1.0
    search:
      lam: [1.0, 10.0, 100.0]
  manifold_dlsr:
    _target_: skewmetric.ManifoldDLSR
    embedding: pca
    latent_dim: 5
    n_neighbors: 7
    lam: 1.0
    similar: farthest
    sampling: none
    search:
      latent_dim: [5, 2, 10]
evaluators:
  knn7: {_target_: skewmetric.evaluation.classifiers.NeighbourVote, n_neighbors: 7}
