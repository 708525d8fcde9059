_target_: skewmetric.datasets.packaged.Keel
name: keel/glass4
table: glass
size: {rows: 214, features: 9, classes: 2, smallest: 13, largest: 201}
