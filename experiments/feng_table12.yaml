defaults: [_feng_times, _self_]
title: Feng's Table XII
report:
  _target_: skewmetric.papers.feng.times.report_fit_times
  variable: dimensions
  constant: 2,000 training rows
  sensitive_learners: [dmbk_paper, dmbk]
protocols:
  - {use: feng_random, name: 15 dimensions, pca: 15, repeats: 5}
  - {use: feng_random, name: 30 dimensions, pca: 30, repeats: 5}
  - {use: feng_random, name: 60 dimensions, pca: 60, repeats: 5}
  - {use: feng_random, name: 120 dimensions, pca: 120, repeats: 5}
