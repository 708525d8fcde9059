_target_: skewmetric.datasets.packaged.Keel
name: keel/glass6
table: glass
size: {rows: 214, features: 9, classes: 2, smallest: 29, largest: 185}
