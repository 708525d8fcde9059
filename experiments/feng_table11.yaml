defaults: [_feng_times, _self_]
title: Feng's Table XI
report:
  _target_: skewmetric.papers.feng.times.report_fit_times
  variable: training rows
  constant: 30 dimensions
  sensitive_learners: [lmnn]
protocols:
  - {use: feng_random, name: 500 rows, train_rows: 500, repeats: 5}
  - {use: feng_random, name: 1000 rows, train_rows: 1000, repeats: 5}
  - {use: feng_random, name: 2000 rows, train_rows: 2000, repeats: 5}
  - {use: feng_random, name: 4000 rows, train_rows: 4000, repeats: 5}
