_target_: skewmetric.datasets.packaged.Keel
name: keel/nursery
table: nursery
size: {rows: 12960, features: 8, classes: 5, smallest: 2, largest: 4320}
