command: skewmetric experiment=razavi_table1
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: accuracy
tune: false
save_model: false
timed: false
experiment: razavi_table1
title: Razavi's Table 1, the datasets
report: {_target_: skewmetric.papers.razavi.datasets.report_datasets}
datasets:
  vehicle: {}
  bupa: {}
  glass: {}
  ionosphere: {}
  iris: {}
  kddcup99: {}
  monks: {}
  new_thyroid: {}
  pima: {}
  wdbc: {}
  wine: {}
  wholesale: {}
protocols:
  razavi: {_target_: skewmetric.evaluation.protocols.CrossValidation, folds: 10, repeats: 1,
    one_hot: false, cut_large_to: 0.01, standardize: false, keep_duplicates_together: false}
samplers:
  none: {_target_: null}
evaluators:
  knn7: {_target_: skewmetric.evaluation.classifiers.NeighbourVote, n_neighbors: 7}
