_target_: skewmetric.datasets.packaged.Keel
name: keel/newthyroid
table: new_thyroid
size: {rows: 215, features: 5, classes: 3, smallest: 30, largest: 150}
