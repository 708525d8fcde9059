defaults: [_feng, _self_]
title: Feng's Table VI
report:
  _target_: skewmetric.papers.feng.scores.report_imbalance_series
  subject: Yale
  description: >-
    Yale faces, after PCA to 30 and with 1NN. In each repeat, 5 random people are positive and train
    on 5 images each, while the others train on an increasing number.
datasets: [yale]
protocols:
  - {use: feng_imbalance, name: 5 and 6, positive_classes: 5, positive_rows: 5, negative_rows: 6}
  - {use: feng_imbalance, name: 5 and 7, positive_classes: 5, positive_rows: 5, negative_rows: 7}
  - {use: feng_imbalance, name: 5 and 8, positive_classes: 5, positive_rows: 5, negative_rows: 8}
  - {use: feng_imbalance, name: 5 and 9, positive_classes: 5, positive_rows: 5, negative_rows: 9}
