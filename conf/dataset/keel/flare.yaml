_target_: skewmetric.datasets.packaged.Keel
name: keel/flare
table: flare
size: {rows: 1066, features: 11, classes: 6, smallest: 43, largest: 331}
