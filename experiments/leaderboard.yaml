# Every learner at its defaults, on the test half of the KEEL suite.
title: Learners on KEEL
report: {_target_: skewmetric.report.leaderboard.leaderboard}
suite: test
protocols: [cv5]
grids:
  - samplers: [none, smote]
    learners:
      [euclidean, balanced_metric, dmbk, manifold_dlsr, dlsr, nca, lmnn, itml, lfda, iml, xing, cmm]
    evaluators: [knn7, weighted_knn, svm, weighted_svm]
  - learners: [kernel_metric]
    evaluators: [knn7, kernel_ridge]
  - learners: [euclidean]
    evaluators: [logistic, boosting]
  # The third-party learners need seconds per fit, and SMOTE would double their training size.
  - learners: [sklearn_nca, metric_learn_lmnn]
    evaluators: [knn7, weighted_knn, svm, weighted_svm]
  # This table has a class of two rows, and metric-learn rejects n_neighbors above a class size.
  - suite: null
    datasets: [keel/lymphography]
    learners: [{use: metric_learn_lmnn, n_neighbors: 1, min_class_size: 1}]
    evaluators: [knn7, weighted_knn, svm, weighted_svm]
