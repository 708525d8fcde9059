defaults: [_feng, _self_]
title: Feng's Figure 5
report:
  _target_: skewmetric.papers.feng.scores.report_subsets
  subject: ISOLET
  description: >-
    ISOLET's five subsets, after PCA to 30 and with 1NN. Ten random letters are positive and train
    on 10 rows each; the others train on 20.
datasets: [isolet1, isolet2, isolet3, isolet4, isolet5]
protocols:
  - {use: feng_imbalance, name: 10 and 20, positive_classes: 10, positive_rows: 10, negative_rows: 20}
