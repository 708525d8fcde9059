_target_: skewmetric.datasets.packaged.Keel
name: keel/yeast6
table: yeast
size: {rows: 1484, features: 8, classes: 2, smallest: 35, largest: 1449}
