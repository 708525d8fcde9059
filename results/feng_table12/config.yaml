command: skewmetric experiment=feng_table12
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: f1_macro
tune: false
save_model: false
timed: true
experiment: feng_table12
title: Feng's Table XII
report:
  _target_: skewmetric.papers.feng.times.report_fit_times
  variable: dimensions
  constant: 2,000 training rows
  sensitive_learners: [dmbk_paper, dmbk]
datasets:
  caltech101: {}
protocols:
  15 dimensions: {_target_: skewmetric.evaluation.protocols.RandomRows, train_rows: 2000,
    repeats: 5, pca: 15, standardize: false, keep_duplicates_together: false}
  30 dimensions: {_target_: skewmetric.evaluation.protocols.RandomRows, train_rows: 2000,
    repeats: 5, pca: 30, standardize: false, keep_duplicates_together: false}
  60 dimensions: {_target_: skewmetric.evaluation.protocols.RandomRows, train_rows: 2000,
    repeats: 5, pca: 60, standardize: false, keep_duplicates_together: false}
  120 dimensions: {_target_: skewmetric.evaluation.protocols.RandomRows, train_rows: 2000,
    repeats: 5, pca: 120, standardize: false, keep_duplicates_together: false}
samplers:
  none: {_target_: null}
learners:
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
