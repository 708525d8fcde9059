_target_: skewmetric.datasets.packaged.Keel
name: keel/yeast-1-4-5-8_vs_7
table: yeast
size: {rows: 693, features: 8, classes: 2, smallest: 30, largest: 663}
