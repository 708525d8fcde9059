_target_: skewmetric.datasets.packaged.Keel
name: keel/yeast3
table: yeast
size: {rows: 1484, features: 8, classes: 2, smallest: 163, largest: 1321}
