_target_: skewmetric.datasets.packaged.Keel
name: keel/kr-vs-k-one_vs_fifteen
table: kr-vs-k
size: {rows: 2244, features: 6, classes: 2, smallest: 78, largest: 2166}
