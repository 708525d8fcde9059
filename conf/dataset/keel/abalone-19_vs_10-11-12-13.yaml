_target_: skewmetric.datasets.packaged.Keel
name: keel/abalone-19_vs_10-11-12-13
table: abalone
size: {rows: 1622, features: 8, classes: 2, smallest: 32, largest: 1590}
