defaults: [_feng, _self_]
title: Feng's Table VIII
report:
  _target_: skewmetric.papers.feng.scores.report_imbalance_series
  subject: AR
  description: >-
    AR faces, after PCA to 30 and with 1NN. In each repeat, 30 random people are positive and train
    on 5 images each, while the others train on an increasing number.
datasets: [ar]
protocols:
  - {use: feng_imbalance, name: 5 and 7, positive_classes: 30, positive_rows: 5, negative_rows: 7}
  - {use: feng_imbalance, name: 5 and 9, positive_classes: 30, positive_rows: 5, negative_rows: 9}
  - {use: feng_imbalance, name: 5 and 11, positive_classes: 30, positive_rows: 5, negative_rows: 11}
  - {use: feng_imbalance, name: 5 and 13, positive_classes: 30, positive_rows: 5, negative_rows: 13}
