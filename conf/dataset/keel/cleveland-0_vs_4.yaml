_target_: skewmetric.datasets.packaged.Keel
name: keel/cleveland-0_vs_4
table: cleveland
size: {rows: 177, features: 13, classes: 2, smallest: 13, largest: 164}
