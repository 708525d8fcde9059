_target_: skewmetric.datasets.packaged.Keel
name: keel/yeast4
table: yeast
size: {rows: 1484, features: 8, classes: 2, smallest: 51, largest: 1433}
