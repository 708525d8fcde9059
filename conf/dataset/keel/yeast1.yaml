_target_: skewmetric.datasets.packaged.Keel
name: keel/yeast1
table: yeast
size: {rows: 1484, features: 8, classes: 2, smallest: 429, largest: 1055}
