# The evaluations of Tables XI and XII, which are cached once those have run.
defaults: [_feng_times, _self_]
title: Feng's claims on speed
report: {_target_: skewmetric.papers.feng.times.report_speed}
protocols:
  - {use: feng_random, name: 500 rows, train_rows: 500, repeats: 5}
  - {use: feng_random, name: 1000 rows, train_rows: 1000, repeats: 5}
  - {use: feng_random, name: 2000 rows, train_rows: 2000, repeats: 5}
  - {use: feng_random, name: 4000 rows, train_rows: 4000, repeats: 5}
  - {use: feng_random, name: 15 dimensions, pca: 15, repeats: 5}
  - {use: feng_random, name: 60 dimensions, pca: 60, repeats: 5}
  - {use: feng_random, name: 120 dimensions, pca: 120, repeats: 5}
