_target_: skewmetric.datasets.packaged.Keel
name: keel/yeast-1_vs_7
table: yeast
size: {rows: 459, features: 7, classes: 2, smallest: 30, largest: 429}
