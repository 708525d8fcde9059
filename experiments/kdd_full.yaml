# All 494,021 rows. The protocol keeps the duplicates of a row on one side of each split.
title: All rows of KDD
report: {_target_: skewmetric.papers.razavi.kdd_full.report_full_kdd}
datasets: [kddcup99]
protocols:
  - {use: cv5, name: cv3, folds: 3}
learners: [euclidean, dlsr, manifold_dlsr]
evaluators: [knn7]
n_jobs: 1  # a fold needs 3 GB of memory, and its fits use every core
