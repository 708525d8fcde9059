_target_: skewmetric.datasets.packaged.Keel
name: keel/zoo
table: zoo
size: {rows: 101, features: 16, classes: 7, smallest: 4, largest: 41}
