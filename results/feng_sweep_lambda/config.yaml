command: skewmetric experiment=feng_sweep_lambda
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: f1_macro
tune: false
save_model: false
timed: false
experiment: feng_sweep_lambda
title: DMBK against lambda
report: {_target_: skewmetric.papers.sweeps.report_sweep, description: 'Both DMBK
    solvers against lambda, with raw features and 1NN. Not in the paper.'}
datasets:
  wine: {}
  vehicle: {}
  ionosphere: {}
protocols:
  feng_cv: {_target_: skewmetric.evaluation.protocols.CrossValidation, folds: 5, repeats: 2,
    standardize: false, keep_duplicates_together: false}
samplers:
  none: {_target_: null}
learners:
  euclidean: {_target_: null}
  dmbk_paper lam=0.001:
    _target_: skewmetric.DMBK
    lam: 0.001
    n_components: null
    solver: paper
    search: {}
  dmbk_paper lam=0.01:
    _target_: skewmetric.DMBK
    lam: 0.01
    n_components: null
    solver: paper
    search: {}
  dmbk_paper lam=0.05:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: null
    solver: paper
    search: {}
  dmbk_paper lam=0.2:
    _target_: skewmetric.DMBK
    lam: 0.2
    n_components: null
    solver: paper
    search: {}
  dmbk_paper lam=1:
    _target_: skewmetric.DMBK
    lam: 1
    n_components: null
    solver: paper
    search: {}
  dmbk_paper lam=100:
    _target_: skewmetric.DMBK
    lam: 100
    n_components: null
    solver: paper
    search: {}
  dmbk lam=0.001:
    _target_: skewmetric.DMBK
    lam: 0.001
    n_components: null
    solver: validated
    search: {}
  dmbk lam=0.01:
    _target_: skewmetric.DMBK
    lam: 0.01
    n_components: null
    solver: validated
    search: {}
  dmbk lam=0.05:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: null
    solver: validated
    search: {}
  dmbk lam=0.2:
    _target_: skewmetric.DMBK
    lam: 0.2
    n_components: null
    solver: validated
    search: {}
  dmbk lam=1:
    _target_: skewmetric.DMBK
    lam: 1
    n_components: null
    solver: validated
    search: {}
  dmbk lam=100:
    _target_: skewmetric.DMBK
    lam: 100
    n_components: null
    solver: validated
    search: {}
evaluators:
  knn1: {_target_: skewmetric.evaluation.classifiers.NeighbourVote, n_neighbors: 1}
