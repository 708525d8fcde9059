command: skewmetric experiment=razavi_figure5
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: accuracy
tune: false
save_model: false
timed: false
experiment: razavi_figure5
title: Razavi's Figure 5, projections to two dimensions
report: {_target_: skewmetric.papers.razavi.projections.report_projections}
datasets:
  bupa: {}
  ionosphere: {}
  iris: {}
  monks: {}
  new_thyroid: {}
  wdbc: {}
protocols:
  razavi: {_target_: skewmetric.evaluation.protocols.CrossValidation, folds: 10, repeats: 1,
    one_hot: false, cut_large_to: 0.01, standardize: false, keep_duplicates_together: false}
samplers:
  none: {_target_: null}
learners:
  fisher:
    _target_: skewmetric.learners.baselines.FeatureSelection
    criterion: fisher
    latent_dim: 2
    search: {}
  dlsr:
    _target_: skewmetric.DLSR
    lam: 1.0
    search:
      lam: [1.0, 10.0, 100.0]
  manifold_dlsr/pca:
    _target_: skewmetric.ManifoldDLSR
    embedding: pca
    latent_dim: 2
    n_neighbors: 7
    lam: 1.0
    similar: farthest
    sampling: none
    search: {}
evaluators:
  knn7: {_target_: skewmetric.evaluation.classifiers.NeighbourVote, n_neighbors: 7}
