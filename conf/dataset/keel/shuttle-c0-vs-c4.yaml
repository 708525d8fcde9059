_target_: skewmetric.datasets.packaged.Keel
name: keel/shuttle-c0-vs-c4
table: shuttle
size: {rows: 1829, features: 9, classes: 2, smallest: 123, largest: 1706}
