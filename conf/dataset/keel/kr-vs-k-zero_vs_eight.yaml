_target_: skewmetric.datasets.packaged.Keel
name: keel/kr-vs-k-zero_vs_eight
table: kr-vs-k
size: {rows: 1460, features: 6, classes: 2, smallest: 27, largest: 1433}
