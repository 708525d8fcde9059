_target_: skewmetric.datasets.packaged.Keel
name: keel/kddcup-land_vs_portsweep
table: kddcup99
size: {rows: 1061, features: 41, classes: 2, smallest: 21, largest: 1040}
