command: skewmetric experiment=feng_table8
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: f1
tune: false
save_model: false
timed: false
experiment: feng_table8
title: Feng's Table VIII
report: {_target_: skewmetric.papers.feng.scores.report_imbalance_series, subject: AR,
  description: 'AR faces, after PCA to 30 and with 1NN. In each repeat, 30 random
    people are positive and train on 5 images each, while the others train on an increasing
    number.'}
datasets:
  ar: {_target_: skewmetric.datasets.galleries.Gallery, name: ar, credit: Martinez
      and Benavente 1998, terms: 'by application, no redistribution', folder: ar,
    url: 'http://www2.ece.ohio-state.edu/~aleix/ARdatabase.html', instructions: 'Apply
      at http://www2.ece.ohio-state.edu/~aleix/ARdatabase.html, put the images, named
      like M-001-01.bmp and W-001-01.bmp (sex, person, shot),', pattern: '([MWmw]-\d+)-\d+',
    features: pixels, side: 32, colour: false}
protocols:
  5 and 7: {_target_: skewmetric.evaluation.protocols.ImposedImbalance, positive_classes: 30,
    positive_rows: 5, negative_rows: 7, repeats: 10, pca: 30, standardize: false,
    keep_duplicates_together: false}
  5 and 9: {_target_: skewmetric.evaluation.protocols.ImposedImbalance, positive_classes: 30,
    positive_rows: 5, negative_rows: 9, repeats: 10, pca: 30, standardize: false,
    keep_duplicates_together: false}
  5 and 11: {_target_: skewmetric.evaluation.protocols.ImposedImbalance, positive_classes: 30,
    positive_rows: 5, negative_rows: 11, repeats: 10, pca: 30, standardize: false,
    keep_duplicates_together: false}
  5 and 13: {_target_: skewmetric.evaluation.protocols.ImposedImbalance, positive_classes: 30,
    positive_rows: 5, negative_rows: 13, repeats: 10, pca: 30, standardize: false,
    keep_duplicates_together: false}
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
