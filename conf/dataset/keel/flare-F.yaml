_target_: skewmetric.datasets.packaged.Keel
name: keel/flare-F
table: flare
size: {rows: 1066, features: 11, classes: 2, smallest: 43, largest: 1023}
