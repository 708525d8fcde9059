_target_: skewmetric.datasets.packaged.Keel
name: keel/yeast-0-3-5-9_vs_7-8
table: yeast
size: {rows: 506, features: 8, classes: 2, smallest: 50, largest: 456}
