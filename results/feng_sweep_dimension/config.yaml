command: skewmetric experiment=feng_sweep_dimension
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: f1_macro
tune: false
save_model: false
timed: false
experiment: feng_sweep_dimension
title: DMBK against the latent dimension
report: {_target_: skewmetric.papers.sweeps.report_sweep, description: 'Both DMBK
    solvers against their number of outputs, with raw features and 1NN. Not in the
    paper.'}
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
  dmbk_paper n_components=1:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: 1
    solver: paper
    search:
      lam: [0.05, 0.0, 0.2]
  dmbk_paper n_components=2:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: 2
    solver: paper
    search:
      lam: [0.05, 0.0, 0.2]
  dmbk_paper n_components=3:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: 3
    solver: paper
    search:
      lam: [0.05, 0.0, 0.2]
  dmbk_paper n_components=5:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: 5
    solver: paper
    search:
      lam: [0.05, 0.0, 0.2]
  dmbk_paper n_components=8:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: 8
    solver: paper
    search:
      lam: [0.05, 0.0, 0.2]
  dmbk_paper n_components=13:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: 13
    solver: paper
    search:
      lam: [0.05, 0.0, 0.2]
  dmbk n_components=1:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: 1
    solver: validated
    search:
      lam: [0.05, 0.0, 0.2]
  dmbk n_components=2:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: 2
    solver: validated
    search:
      lam: [0.05, 0.0, 0.2]
  dmbk n_components=3:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: 3
    solver: validated
    search:
      lam: [0.05, 0.0, 0.2]
  dmbk n_components=5:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: 5
    solver: validated
    search:
      lam: [0.05, 0.0, 0.2]
  dmbk n_components=8:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: 8
    solver: validated
    search:
      lam: [0.05, 0.0, 0.2]
  dmbk n_components=13:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: 13
    solver: validated
    search:
      lam: [0.05, 0.0, 0.2]
evaluators:
  knn1: {_target_: skewmetric.evaluation.classifiers.NeighbourVote, n_neighbors: 1}
