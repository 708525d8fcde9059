_target_: skewmetric.datasets.packaged.Keel
name: keel/car
table: car
size: {rows: 1728, features: 6, classes: 4, smallest: 65, largest: 1210}
