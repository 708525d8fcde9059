_target_: skewmetric.datasets.packaged.Keel
name: keel/segment0
table: segment
size: {rows: 2308, features: 19, classes: 2, smallest: 329, largest: 1979}
