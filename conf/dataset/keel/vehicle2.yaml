_target_: skewmetric.datasets.packaged.Keel
name: keel/vehicle2
table: vehicle
size: {rows: 846, features: 18, classes: 2, smallest: 218, largest: 628}
