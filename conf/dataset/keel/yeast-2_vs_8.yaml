_target_: skewmetric.datasets.packaged.Keel
name: keel/yeast-2_vs_8
table: yeast
size: {rows: 482, features: 8, classes: 2, smallest: 20, largest: 462}
