_target_: skewmetric.datasets.packaged.Keel
name: keel/car-vgood
table: car
size: {rows: 1728, features: 6, classes: 2, smallest: 65, largest: 1663}
