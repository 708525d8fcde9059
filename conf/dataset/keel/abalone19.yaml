_target_: skewmetric.datasets.packaged.Keel
name: keel/abalone19
table: abalone
size: {rows: 4174, features: 8, classes: 2, smallest: 32, largest: 4142}
