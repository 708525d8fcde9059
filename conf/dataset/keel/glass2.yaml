_target_: skewmetric.datasets.packaged.Keel
name: keel/glass2
table: glass
size: {rows: 214, features: 9, classes: 2, smallest: 17, largest: 197}
