_target_: skewmetric.datasets.packaged.Keel
name: keel/wisconsin
table: wisconsin
size: {rows: 683, features: 9, classes: 2, smallest: 239, largest: 444}
