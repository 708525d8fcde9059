_target_: skewmetric.datasets.packaged.Keel
name: keel/yeast-2_vs_4
table: yeast
size: {rows: 514, features: 8, classes: 2, smallest: 51, largest: 463}
