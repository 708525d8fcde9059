command: skewmetric experiment=feng_table13
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: accuracy
tune: false
save_model: false
timed: false
experiment: feng_table13
title: Feng's Table XIII
report: {_target_: skewmetric.papers.feng.lambda_sweep.report_lambda_sweep, published_lambda: 0.05}
datasets:
  yale: {}
protocols:
  5 and 9: {_target_: skewmetric.evaluation.protocols.ImposedImbalance, positive_classes: 5,
    positive_rows: 5, negative_rows: 9, repeats: 10, pca: 30, standardize: false,
    keep_duplicates_together: false}
samplers:
  none: {_target_: null}
learners:
  euclidean: {_target_: null}
  dmbk_start:
    _target_: skewmetric.DMBK
    lam: 0.05
    n_components: null
    solver: validated
    search:
      lam: [0.05, 0.0, 0.2]
    max_iter: 0
  dmbk_paper lam=0:
    _target_: skewmetric.DMBK
    lam: 0
    n_components: null
    solver: paper
    search: {}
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
  dmbk_paper lam=0.3:
    _target_: skewmetric.DMBK
    lam: 0.3
    n_components: null
    solver: paper
    search: {}
  dmbk_paper lam=1:
    _target_: skewmetric.DMBK
    lam: 1
    n_components: null
    solver: paper
    search: {}
  dmbk_paper lam=3:
    _target_: skewmetric.DMBK
    lam: 3
    n_components: null
    solver: paper
    search: {}
  dmbk_paper lam=10:
    _target_: skewmetric.DMBK
    lam: 10
    n_components: null
    solver: paper
    search: {}
  dmbk_paper lam=100:
    _target_: skewmetric.DMBK
    lam: 100
    n_components: null
    solver: paper
    search: {}
  dmbk lam=0:
    _target_: skewmetric.DMBK
    lam: 0
    n_components: null
    solver: validated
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
  dmbk lam=0.3:
    _target_: skewmetric.DMBK
    lam: 0.3
    n_components: null
    solver: validated
    search: {}
  dmbk lam=1:
    _target_: skewmetric.DMBK
    lam: 1
    n_components: null
    solver: validated
    search: {}
  dmbk lam=3:
    _target_: skewmetric.DMBK
    lam: 3
    n_components: null
    solver: validated
    search: {}
  dmbk lam=10:
    _target_: skewmetric.DMBK
    lam: 10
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
