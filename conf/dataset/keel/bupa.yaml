_target_: skewmetric.datasets.packaged.Keel
name: keel/bupa
table: bupa
size: {rows: 345, features: 6, classes: 2, smallest: 145, largest: 200}
