defaults: [_feng, _self_]
title: Feng's Figure 3
report:
  _target_: skewmetric.papers.feng.scores.report_mean_and_maximum
  subject: Wine
  description: Wine under repeated five-fold cross-validation, with raw features and 1NN. The first and third cultivars are positive.
datasets: [wine]
protocols: [feng_cv]
