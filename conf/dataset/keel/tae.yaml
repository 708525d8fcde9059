_target_: skewmetric.datasets.packaged.Keel
name: keel/tae
table: tae
size: {rows: 151, features: 5, classes: 3, smallest: 49, largest: 52}
