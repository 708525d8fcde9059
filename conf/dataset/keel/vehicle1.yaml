_target_: skewmetric.datasets.packaged.Keel
name: keel/vehicle1
table: vehicle
size: {rows: 846, features: 18, classes: 2, smallest: 217, largest: 629}
