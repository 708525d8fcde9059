_target_: skewmetric.datasets.packaged.Keel
name: keel/yeast-0-2-5-6_vs_3-7-8-9
table: yeast
size: {rows: 1004, features: 8, classes: 2, smallest: 99, largest: 905}
