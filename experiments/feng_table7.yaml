defaults: [_feng, _self_]
title: Feng's Table VII
report:
  _target_: skewmetric.papers.feng.scores.report_imbalance_series
  subject: ORL
  description: >-
    ORL faces, after PCA to 30 and with 1NN. In each repeat, 10 random people are positive and train
    on 3 images each, while the others train on an increasing number.
datasets: [orl]
protocols:
  - {use: feng_imbalance, name: 3 and 4, positive_classes: 10, positive_rows: 3, negative_rows: 4}
  - {use: feng_imbalance, name: 3 and 5, positive_classes: 10, positive_rows: 3, negative_rows: 5}
  - {use: feng_imbalance, name: 3 and 6, positive_classes: 10, positive_rows: 3, negative_rows: 6}
  - {use: feng_imbalance, name: 3 and 7, positive_classes: 10, positive_rows: 3, negative_rows: 7}
