_target_: skewmetric.datasets.packaged.Keel
name: keel/post-operative
table: post-operative
size: {rows: 87, features: 8, classes: 3, smallest: 1, largest: 62}
