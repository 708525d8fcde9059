_target_: skewmetric.datasets.packaged.Keel
name: keel/balance
table: balance
size: {rows: 625, features: 4, classes: 3, smallest: 49, largest: 288}
