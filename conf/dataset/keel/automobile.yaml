_target_: skewmetric.datasets.packaged.Keel
name: keel/automobile
table: automobile
size: {rows: 159, features: 25, classes: 6, smallest: 3, largest: 48}
