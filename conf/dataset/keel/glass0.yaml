_target_: skewmetric.datasets.packaged.Keel
name: keel/glass0
table: glass
size: {rows: 214, features: 9, classes: 2, smallest: 70, largest: 144}
