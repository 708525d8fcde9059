_target_: skewmetric.datasets.packaged.Keel
name: keel/yeast-0-5-6-7-9_vs_4
table: yeast
size: {rows: 528, features: 8, classes: 2, smallest: 51, largest: 477}
