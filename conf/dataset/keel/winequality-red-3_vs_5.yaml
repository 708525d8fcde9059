_target_: skewmetric.datasets.packaged.Keel
name: keel/winequality-red-3_vs_5
table: winequality-red
size: {rows: 691, features: 11, classes: 2, smallest: 10, largest: 681}
