_target_: skewmetric.datasets.packaged.Keel
name: keel/kddcup-buffer_overflow_vs_back
table: kddcup99
size: {rows: 2233, features: 41, classes: 2, smallest: 30, largest: 2203}
