# The evaluations of Tables 2 to 5. Both evaluators share each fit here, so run this one first.
defaults: [_razavi, _self_]
title: Razavi's conclusion
report: {_target_: skewmetric.papers.razavi.summary.report_conclusion}
evaluators:
  - knn7
  - {use: svm, gamma: 1.0}
