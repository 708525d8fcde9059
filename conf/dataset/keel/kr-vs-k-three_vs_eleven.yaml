_target_: skewmetric.datasets.packaged.Keel
name: keel/kr-vs-k-three_vs_eleven
table: kr-vs-k
size: {rows: 2935, features: 6, classes: 2, smallest: 81, largest: 2854}
