_target_: skewmetric.datasets.packaged.Keel
name: keel/contraceptive
table: contraceptive
size: {rows: 1473, features: 9, classes: 3, smallest: 333, largest: 629}
