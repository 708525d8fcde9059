# The evaluations of Figures 3 to 5 and Tables VI to IX, which are cached once those have run.
defaults: [_feng, _self_]
title: Feng's conclusion
report:
  _target_: skewmetric.papers.feng.scores.report_conclusion
  competitive_tables:
    lmnn: [isolet, yale, orl, ar, caltech101]
    itml: [isolet]
    euclidean: [caltech101]
grids:
  - {datasets: [wine, glass], protocols: [{use: feng_cv, name: 5 folds}]}
  - datasets: [isolet1, isolet2, isolet3, isolet4, isolet5]
    protocols:
      - {use: feng_imbalance, name: 10 and 20, positive_classes: 10, positive_rows: 10, negative_rows: 20}
  - datasets: [yale]
    protocols:
      - {use: feng_imbalance, name: 5 and 6, positive_classes: 5, positive_rows: 5, negative_rows: 6}
      - {use: feng_imbalance, name: 5 and 7, positive_classes: 5, positive_rows: 5, negative_rows: 7}
      - {use: feng_imbalance, name: 5 and 8, positive_classes: 5, positive_rows: 5, negative_rows: 8}
      - {use: feng_imbalance, name: 5 and 9, positive_classes: 5, positive_rows: 5, negative_rows: 9}
  - datasets: [orl]
    protocols:
      - {use: feng_imbalance, name: 3 and 4, positive_classes: 10, positive_rows: 3, negative_rows: 4}
      - {use: feng_imbalance, name: 3 and 5, positive_classes: 10, positive_rows: 3, negative_rows: 5}
      - {use: feng_imbalance, name: 3 and 6, positive_classes: 10, positive_rows: 3, negative_rows: 6}
      - {use: feng_imbalance, name: 3 and 7, positive_classes: 10, positive_rows: 3, negative_rows: 7}
  - datasets: [ar]
    protocols:
      - {use: feng_imbalance, name: 5 and 7, positive_classes: 30, positive_rows: 5, negative_rows: 7}
      - {use: feng_imbalance, name: 5 and 9, positive_classes: 30, positive_rows: 5, negative_rows: 9}
      - {use: feng_imbalance, name: 5 and 11, positive_classes: 30, positive_rows: 5, negative_rows: 11}
      - {use: feng_imbalance, name: 5 and 13, positive_classes: 30, positive_rows: 5, negative_rows: 13}
  - {datasets: [caltech101], protocols: [{use: feng_random, name: 2000 rows}]}
