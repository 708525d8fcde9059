_target_: skewmetric.datasets.packaged.Keel
name: keel/abalone-17_vs_7-8-9-10
table: abalone
size: {rows: 2338, features: 8, classes: 2, smallest: 58, largest: 2280}
