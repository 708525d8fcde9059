_target_: skewmetric.datasets.packaged.Keel
name: keel/shuttle-c2-vs-c4
table: shuttle
size: {rows: 129, features: 9, classes: 2, smallest: 6, largest: 123}
