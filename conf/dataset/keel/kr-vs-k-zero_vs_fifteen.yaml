_target_: skewmetric.datasets.packaged.Keel
name: keel/kr-vs-k-zero_vs_fifteen
table: kr-vs-k
size: {rows: 2193, features: 6, classes: 2, smallest: 27, largest: 2166}
