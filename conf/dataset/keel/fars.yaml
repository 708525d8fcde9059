_target_: skewmetric.datasets.packaged.Keel
name: keel/fars
table: fars
size: {rows: 100968, features: 29, classes: 8, smallest: 9, largest: 42116}
