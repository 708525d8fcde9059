_target_: skewmetric.datasets.packaged.Keel
name: keel/yeast-1-2-8-9_vs_7
table: yeast
size: {rows: 947, features: 8, classes: 2, smallest: 30, largest: 917}
