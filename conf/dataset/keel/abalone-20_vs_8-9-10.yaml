_target_: skewmetric.datasets.packaged.Keel
name: keel/abalone-20_vs_8-9-10
table: abalone
size: {rows: 1916, features: 8, classes: 2, smallest: 26, largest: 1890}
