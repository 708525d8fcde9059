_target_: skewmetric.datasets.packaged.Keel
name: keel/car-good
table: car
size: {rows: 1728, features: 6, classes: 2, smallest: 69, largest: 1659}
