_target_: skewmetric.datasets.packaged.Keel
name: keel/zoo-3
table: zoo
size: {rows: 101, features: 16, classes: 2, smallest: 5, largest: 96}
