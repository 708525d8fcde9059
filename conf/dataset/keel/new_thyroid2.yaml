_target_: skewmetric.datasets.packaged.Keel
name: keel/new_thyroid2
table: new_thyroid
size: {rows: 215, features: 5, classes: 2, smallest: 35, largest: 180}
