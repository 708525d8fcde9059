# Find the best pipeline for the dataset given by dataset=NAME, and test whether a metric helps.
title: Comparison
tune: true
save_model: true
protocols:
  - {use: cv5, repeats: 2}
samplers: [none]
# Every grid has euclidean, because `learner=` adds a learner to each. SMOTE, NCA and the linear
# metrics' searches take most of a full grid's time and rarely rank first, so only a list runs them.
grids:
  - learners: [&kernel_metric {use: kernel_metric, max_columns: 1000}, euclidean]
    evaluators: [kernel_ridge]
  - learners: [euclidean]
    evaluators: [{use: boosting, max_columns: 1000}, logistic]
  - learners:
      - euclidean
      - *kernel_metric
      - balanced_metric
      - {use: dmbk, search: null}
      - {use: manifold_dlsr, search: null}
      - {use: dlsr, search: null}
      - {use: lmnn, search: null}
    evaluators: [weighted_knn, {use: weighted_svm, max_rows: 10000}]
