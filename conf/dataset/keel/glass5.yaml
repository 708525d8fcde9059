_target_: skewmetric.datasets.packaged.Keel
name: keel/glass5
table: glass
size: {rows: 214, features: 9, classes: 2, smallest: 9, largest: 205}
