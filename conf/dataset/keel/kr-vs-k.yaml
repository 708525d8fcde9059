_target_: skewmetric.datasets.packaged.Keel
name: keel/kr-vs-k
table: kr-vs-k
size: {rows: 28056, features: 6, classes: 18, smallest: 27, largest: 4553}
