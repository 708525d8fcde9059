command: skewmetric experiment=feng_figure4
versions: {skewmetric: 0.1.0, python: 3.11.7, numpy: 2.4.6, scipy: 1.17.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: f1
tune: false
save_model: false
timed: false
experiment: feng_figure4
title: Feng's Figure 4
report: {_target_: skewmetric.report.papers.feng_scores.mean_and_maximum, subject: Glass,
  about: 'Glass under repeated five-fold cross-validation, with raw features and 1NN.
    The four smallest classes are positive.'}
datasets:
  glass: {}
protocols:
  feng_cv: {_target_: skewmetric.evaluation.protocols.CrossValidation, folds: 5, repeats: 10,
    standardize: false, keep_duplicates_together: false}
samplers:
  none: {_target_: null}
learners:
  euclidean: {_target_: null}
  chebyshev: {_target_: null, distance: chebyshev}
  xing: {_target_: skewmetric.Xing}
  cmm: {_target_: skewmetric.CMM}
  itml: {_target_: skewmetric.ITML, n_constraints: null, max_iter: 1000, tol: 0.001}
  lmnn:
    _target_: skewmetric.LMNN
    n_neighbors: 3
    search:
      n_neighbors: [3, 7]
  dmbk_paper: {_target_: skewmetric.DMBK, lam: 0.05, n_components: null, solver: paper}
  dmbk_start: {_target_: skewmetric.DMBK, lam: 0.05, n_components: null, solver: validated,
    max_iter: 0}
  dmbk: {_target_: skewmetric.DMBK, lam: 0.05, n_components: null, solver: validated}
  balanced_metric: {_target_: skewmetric.BalancedMetric}
evaluators:
  knn1: {_target_: skewmetric.evaluation.classifiers.NeighbourVote, n_neighbors: 1}
