command: skewmetric experiment=feng_figure3
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: f1
tune: false
save_model: false
timed: false
experiment: feng_figure3
title: Feng's Figure 3
report: {_target_: skewmetric.papers.feng.scores.report_mean_and_maximum, subject: Wine,
  description: 'Wine under repeated five-fold cross-validation, with raw features
    and 1NN. The first and third cultivars are positive.'}
datasets:
  wine: {}
protocols:
  feng_cv: {_target_: skewmetric.evaluation.protocols.CrossValidation, folds: 5, repeats: 10,
    standardize: false, keep_duplicates_together: false}
samplers:
  none: {_target_: null}
learners:
  euclidean: {_target_: null}
  chebyshev: {_target_: null, distance: chebyshev}
  xing:
    _target_: skewmetric.Xing
    search: {}
    penalty: 0
    tol: 1.0e-06
  cmm: {_target_: skewmetric.CMM}
  itml: {_target_: skewmetric.ITML, n_constraints: null, max_iter: 1000, tol: 0.001}
  lmnn:
    _target_: skewmetric.LMNN
    n_neighbors: 3
    search:
      n_neighbors: [3, 7]
    penalty: 0
    tol: 1.0e-06
  dmbk_paper:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: null
    solver: paper
    search:
      lam: [0.05, 0.0, 0.2]
  dmbk_start:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: null
    solver: validated
    search:
      lam: [0.05, 0.0, 0.2]
    max_iter: 0
  dmbk:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: null
    solver: validated
    search:
      lam: [0.05, 0.0, 0.2]
  balanced_metric: {_target_: skewmetric.BalancedMetric}
evaluators:
  knn1: {_target_: skewmetric.evaluation.classifiers.NeighbourVote, n_neighbors: 1}
