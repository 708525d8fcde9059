_target_: skewmetric.datasets.packaged.Keel
name: keel/vehicle3
table: vehicle
size: {rows: 846, features: 18, classes: 2, smallest: 212, largest: 634}
