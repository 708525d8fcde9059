_target_: skewmetric.datasets.packaged.Keel
name: keel/segment
table: segment
size: {rows: 2310, features: 19, classes: 7, smallest: 330, largest: 330}
