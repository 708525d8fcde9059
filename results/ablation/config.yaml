command: skewmetric experiment=ablation
versions: {skewmetric: 0.1.0, python: 3.11.7, numpy: 2.4.6, scipy: 1.17.1, scikit-learn: 1.7.2,
  imbalanced-learn: 0.14.2, numba: 0.68.1}
seed: 0
score: f1_macro
tune: false
save_model: false
timed: false
experiment: ablation
title: Ablation of BalancedMetric
report: {_target_: skewmetric.report.leaderboard.ablation, full: balanced_metric}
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
  cv5: {_target_: skewmetric.evaluation.protocols.CrossValidation, folds: 5, repeats: 1}
samplers:
  none: {_target_: null}
learners:
  euclidean: {_target_: null}
  balanced_metric: {_target_: skewmetric.BalancedMetric}
  rows count equally: {_target_: skewmetric.BalancedMetric, balanced: false}
  no whitening: {_target_: skewmetric.BalancedMetric, shrinkage: 1}
  no column gains: {_target_: skewmetric.BalancedMetric, weigh_features: false}
  no penalty: {_target_: skewmetric.BalancedMetric, lam: 0}
  start alone: {_target_: skewmetric.BalancedMetric, max_iter: 0}
  50 steps: {_target_: skewmetric.BalancedMetric, max_iter: 50}
evaluators:
  knn7: {_target_: skewmetric.evaluation.classifiers.NeighbourVote, n_neighbors: 7}
