defaults: [_razavi, _self_]
title: Razavi's Table 5, accuracy with an SVM
report: {_target_: skewmetric.papers.razavi.tables.report_score_table, table: 5}
evaluators:
  - {use: svm, gamma: 1.0}  # the fixed width of the authors' program
