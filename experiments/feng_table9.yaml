defaults: [_feng, _self_]
title: Feng's Table IX
report:
  _target_: skewmetric.papers.feng.scores.report_means
  subject: Caltech-101
  description: >-
    Caltech-101 with LLC features, after PCA to 30 and with 1NN. 2,000 random images train, and the
    classes below the mean size are positive.
datasets: [caltech101]
protocols: [feng_random]
