command: skewmetric experiment=leaderboard_tables
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: f1_macro
tune: false
save_model: false
timed: false
experiment: leaderboard_tables
title: Real tables of up to 4,500 rows
report: {_target_: skewmetric.report.competitors.compare_with_reference, reference: catboost}
datasets:
  tables/seismic_bumps: {}
  tables/student_dropout: {}
  tables/page_blocks: {}
  tables/coil2000: {}
  tables/wine_quality: {}
  tables/lending_club: {}
  tables/mammography: {}
  tables/sylva: {}
  tables/cover: {}
  tables/adult: {}
  tables/connect4: {}
protocols:
  cv3: {_target_: skewmetric.evaluation.protocols.CrossValidation, folds: 3, repeats: 1}
samplers:
  none: {_target_: null}
learners:
  euclidean: {_target_: null}
  kernel_metric: {_target_: skewmetric.KernelMetric}
  balanced_metric: {_target_: skewmetric.BalancedMetric}
  nca: {_target_: skewmetric.NCA}
  lmnn:
    _target_: skewmetric.LMNN
    n_neighbors: 3
    search:
      n_neighbors: [3, 7]
evaluators:
  knn7: {_target_: skewmetric.evaluation.classifiers.NeighbourVote, n_neighbors: 7}
  catboost: {_target_: skewmetric.evaluation.peers.CatBoost}
  lightgbm: {_target_: skewmetric.evaluation.peers.LightGBM}
  random_forest: {_target_: skewmetric.evaluation.peers.RandomForest}
  balanced_forest: {_target_: skewmetric.evaluation.peers.BalancedRandomForest}
  kernel_ridge: {_target_: skewmetric.learners.kernel_ridge.KernelRidgeClassifier}
  boosting: {_target_: sklearn.ensemble.HistGradientBoostingClassifier, class_weight: balanced,
    early_stopping: false}
  logistic: {_target_: sklearn.linear_model.LogisticRegression, class_weight: balanced,
    max_iter: 1000}
  weighted_svm: {_target_: skewmetric.evaluation.classifiers.KernelSVM, C: 1.0, gamma: scale,
    weighted: true, max_rows: 50000}
  tuned_svm: {_target_: skewmetric.evaluation.peers.TunedSVM}
