_target_: skewmetric.datasets.packaged.Keel
name: keel/spectfheart
table: spectfheart
size: {rows: 267, features: 44, classes: 2, smallest: 55, largest: 212}
