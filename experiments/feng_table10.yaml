defaults: [_feng, _self_]
title: Feng's Table X
report:
  _target_: skewmetric.papers.feng.scores.report_means
  subject: Corel-10k
  description: >-
    Corel-10k, after PCA to 30 and with 3NN. 5,000 random images train. No class is rare, so
    precision, recall and F-measure are means over all classes.
  macro: true
datasets: [corel10k]
protocols: [{use: feng_random, train_rows: 5000}]
evaluators: [knn3]
