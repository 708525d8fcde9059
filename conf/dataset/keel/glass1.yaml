_target_: skewmetric.datasets.packaged.Keel
name: keel/glass1
table: glass
size: {rows: 214, features: 9, classes: 2, smallest: 76, largest: 138}
