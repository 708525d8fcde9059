defaults: [_razavi, _self_]
title: Razavi's Tables 6 to 15, the classes of KDD
report: {_target_: skewmetric.papers.razavi.kdd.report_class_tables}
datasets: [kddcup99]
evaluators:
  - knn7
  - {use: svm, gamma: 1.0}
