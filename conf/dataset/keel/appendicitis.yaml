_target_: skewmetric.datasets.packaged.Keel
name: keel/appendicitis
table: appendicitis
size: {rows: 106, features: 7, classes: 2, smallest: 21, largest: 85}
