defaults: [_feng, _self_]
title: Feng's Figure 4
report:
  _target_: skewmetric.papers.feng.scores.report_mean_and_maximum
  subject: Glass
  description: Glass under repeated five-fold cross-validation, with raw features and 1NN. The four smallest classes are positive.
datasets: [glass]
protocols: [feng_cv]
