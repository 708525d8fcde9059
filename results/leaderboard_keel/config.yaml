command: skewmetric experiment=leaderboard_keel
versions: {skewmetric: 0.1.0, python: 3.14.8, numpy: 2.5.5, scipy: 1.18.1, scikit-learn: 1.9.1,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: f1_macro
tune: false
save_model: false
timed: false
experiment: leaderboard_keel
title: Pipelines on KEEL
report: {_target_: skewmetric.report.competitors.compare_with_reference, reference: catboost}
datasets:
  keel/zoo: {}
  keel/zoo-3: {}
  keel/lymphography: {}
  keel/lymphography-normal-fibrosis: {}
  keel/tae: {}
  keel/hayes-roth: {}
  keel/new_thyroid1: {}
  keel/new_thyroid2: {}
  keel/newthyroid: {}
  keel/cleveland: {}
  keel/cleveland-0_vs_4: {}
  keel/ecoli-0-1-3-7_vs_2-6: {}
  keel/ecoli-0-1-4-6_vs_5: {}
  keel/ecoli-0-1-4-7_vs_2-3-5-6: {}
  keel/ecoli-0-1-4-7_vs_5-6: {}
  keel/ecoli-0-1_vs_2-3-5: {}
  keel/ecoli-0-1_vs_5: {}
  keel/ecoli-0-2-3-4_vs_5: {}
  keel/ecoli-0-2-6-7_vs_3-5: {}
  keel/ecoli-0-3-4-6_vs_5: {}
  keel/ecoli-0-3-4-7_vs_5-6: {}
  keel/ecoli-0-3-4_vs_5: {}
  keel/ecoli-0-4-6_vs_5: {}
  keel/ecoli-0-6-7_vs_3-5: {}
  keel/ecoli-0-6-7_vs_5: {}
  keel/ecoli-0_vs_1: {}
  keel/ecoli1: {}
  keel/ecoli2: {}
  keel/ecoli3: {}
  keel/ecoli4: {}
  keel/ionosphere: {}
  keel/movement_libras: {}
  keel/saheart: {}
  keel/wdbc: {}
  keel/crx: {}
  keel/australian: {}
  keel/mammographic: {}
  keel/vowel: {}
  keel/vowel0: {}
  keel/contraceptive: {}
  keel/yeast-0-2-5-6_vs_3-7-8-9: {}
  keel/yeast-0-2-5-7-9_vs_3-6-8: {}
  keel/yeast-0-3-5-9_vs_7-8: {}
  keel/yeast-0-5-6-7-9_vs_4: {}
  keel/yeast-1-2-8-9_vs_7: {}
  keel/yeast-1-4-5-8_vs_7: {}
  keel/yeast-1_vs_7: {}
  keel/yeast-2_vs_4: {}
  keel/yeast-2_vs_8: {}
  keel/yeast1: {}
  keel/yeast3: {}
  keel/yeast4: {}
  keel/yeast5: {}
  keel/yeast6: {}
  keel/car: {}
  keel/car-good: {}
  keel/car-vgood: {}
  keel/kddcup-buffer_overflow_vs_back: {}
  keel/kddcup-guess_passwd_vs_satan: {}
  keel/kddcup-land_vs_portsweep: {}
  keel/kddcup-land_vs_satan: {}
  keel/kddcup-rootkit-imap_vs_back: {}
  keel/kr-vs-k-one_vs_fifteen: {}
  keel/kr-vs-k-three_vs_eleven: {}
  keel/kr-vs-k-zero-one_vs_draw: {}
  keel/kr-vs-k-zero_vs_eight: {}
  keel/kr-vs-k-zero_vs_fifteen: {}
  keel/abalone-17_vs_7-8-9-10: {}
  keel/abalone-19_vs_10-11-12-13: {}
  keel/abalone-20_vs_8-9-10: {}
  keel/abalone-21_vs_8: {}
  keel/abalone-3_vs_11: {}
  keel/abalone19: {}
  keel/abalone9-18: {}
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
