_target_: skewmetric.datasets.packaged.Keel
name: keel/abalone9-18
table: abalone
size: {rows: 731, features: 8, classes: 2, smallest: 42, largest: 689}
