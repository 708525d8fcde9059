_target_: skewmetric.datasets.packaged.Keel
name: keel/winequality-white-9_vs_4
table: winequality-white
size: {rows: 168, features: 11, classes: 2, smallest: 5, largest: 163}
