_target_: skewmetric.datasets.packaged.Keel
name: keel/monk-2
table: monk-2
size: {rows: 432, features: 6, classes: 2, smallest: 204, largest: 228}
