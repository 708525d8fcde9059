_target_: skewmetric.datasets.packaged.Keel
name: keel/winequality-red-4
table: winequality-red
size: {rows: 1599, features: 11, classes: 2, smallest: 53, largest: 1546}
