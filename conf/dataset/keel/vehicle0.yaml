_target_: skewmetric.datasets.packaged.Keel
name: keel/vehicle0
table: vehicle
size: {rows: 846, features: 18, classes: 2, smallest: 199, largest: 647}
