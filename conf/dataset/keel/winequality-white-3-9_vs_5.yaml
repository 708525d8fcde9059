_target_: skewmetric.datasets.packaged.Keel
name: keel/winequality-white-3-9_vs_5
table: winequality-white
size: {rows: 1482, features: 11, classes: 2, smallest: 25, largest: 1457}
