_target_: skewmetric.datasets.packaged.Keel
name: keel/yeast5
table: yeast
size: {rows: 1484, features: 8, classes: 2, smallest: 44, largest: 1440}
